// Learns each feature's centre and divisor from the training rows, wherever they are.

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/dataset/dataset.h"
#include "tessom/dataset/quartiles.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/preprocess/field_scaling.h"
#include "tessom/preprocess/softening.h"

namespace tessom {
namespace {

// Below this, the square of a difference is lost in a float.
constexpr double least_spread = 1e-15;

constexpr std::size_t most_columns_for_modes = 1000;

struct Scale {
  double centre = 0;
  double divisor = 1;
};

Scale scale_of(Scaling scaling, const Moments& moments, const Quartiles& quartiles) {
  if (scaling == Scaling::none || scaling == Scaling::hellinger) return {};
  if (!moments.varies()) return {moments.origin, 1};
  if (scaling == Scaling::range) return {moments.least, moments.greatest - moments.least};
  if (scaling != Scaling::robust) return {moments.mean(), moments.deviation()};
  // Where most values are the same, the quartiles are too.
  const double spread = quartiles[2] - quartiles[0];
  return {moments.origin + quartiles[1], spread > 0 ? spread : moments.deviation()};
}

void check_spread(const Preparation& preparation, const std::vector<Moments>& moments) {
  double widest = 0;
  for (std::size_t k = 0; k < moments.size(); ++k) {
    const Feature& feature = preparation.features[k];
    if (!(feature.divisor > 0)) {
      fail("the values of {} are too close to scale", quote(feature.name()));
    }
    if (moments[k].varies()) {
      widest = std::max(widest, (moments[k].greatest - moments[k].least) / feature.divisor);
    }
  }
  if (widest > 0 && widest < least_spread) {
    fail("the values differ by at most {:g}, below the limit of {:g}; use ⟦scale=standard⟧", widest,
         least_spread);
  }
}

// The kurtosis less the squared skewness is 1 for two points, 1.8 for uniform values, and 3 for
// normal ones.
bool may_have_modes(const Moments& moments) {
  return moments.varies() && moments.kurtosis() - std::pow(moments.skewness(), 2) < 2.5;
}

struct Suspect {
  std::size_t feature;
  double origin;
  bool of_far_values;  // Otherwise only of having modes.
};

// Bins are narrow near their origin. For far values it starts at the least value, and moves to the
// median's bin while that is too coarse, so the result does not depend on the order of the rows.
void for_each_histogram(Dataset& rows, const Preparation& preparation,
                        std::vector<Suspect> suspects,
                        const std::function<void(const Suspect&, std::vector<Bin>)>& visit) {
  const std::size_t at_once = std::max<std::size_t>(1024, preparation.features.size() / 16);
  for (std::size_t next = 0; next < suspects.size();) {
    Preparation some = {.scaling = Scaling::none,
                        .weights = preparation.weights,
                        .has_names = preparation.has_names};
    std::vector<double> origins;
    for (std::size_t i = next; i < std::min(suspects.size(), next + at_once); ++i) {
      some.features.push_back(preparation.features[suspects[i].feature]);
      origins.push_back(suspects[i].origin);
    }
    for (const Histogram& histogram : rows.histograms(some, origins)) {
      const Suspect suspect = suspects[next++];
      std::vector<Bin> bins = histogram.bins();
      const Bin middle = bins[median_bin(bins)];
      if (suspect.of_far_values && !middle.is_one_value() && middle.weight > weight_of(bins) / 16) {
        suspects.push_back({suspect.feature, middle.least, true});
      } else {
        visit(suspect, std::move(bins));
      }
    }
  }
}

// One pass over the rows serves to judge the tails, and to give the bins of the flat columns.
std::vector<std::vector<Bin>> judge_shapes(Dataset& rows, const ScalingNeeds& needs,
                                           Preparation& preparation, std::vector<Moments>& moments,
                                           std::vector<std::string>& notes) {
  const bool softens = preparation.scaling == Scaling::automatic && !needs.metric.has_origin;
  const auto varying = static_cast<std::size_t>(std::ranges::count_if(moments, &Moments::varies));
  const bool seeks_modes =
      softens && !needs.constant_columns && varying > 1 && varying <= most_columns_for_modes;
  std::vector<Suspect> suspects;
  for (std::size_t k = 0; k < moments.size(); ++k) {
    if (preparation.features[k].category) continue;
    if (may_have_far_values(moments[k])) {
      suspects.push_back({k, moments[k].least, true});
    } else if (seeks_modes && may_have_modes(moments[k])) {
      // Bins are needlessly fine near their origin.
      suspects.push_back({k, std::lerp(moments[k].least, moments[k].greatest, -1.0 / 64), false});
    }
  }
  std::vector<FarValue> far;
  std::vector<std::vector<Bin>> flat(moments.size());
  const auto judge = [&](const Suspect& suspect, std::vector<Bin> bins) {
    Feature& feature = preparation.features[suspect.feature];
    Moments& own = moments[suspect.feature];
    // Only then are the bins' values the file's own.
    if (suspect.of_far_values && !feature.is_curved()) {
      add_far_values(bins, own, feature.column, far);
    }
    if (softens) soften(bins, feature, own);
    if (!seeks_modes || !may_have_modes(own)) return;
    for (Bin& bin : bins) {
      bin = {bin.weight, feature.softened(bin.least), feature.softened(bin.greatest)};
    }
    flat[suspect.feature] = std::move(bins);
  };
  for_each_histogram(rows, preparation, std::move(suspects), judge);
  if (!far.empty()) notes.push_back(note_on(far));
  return flat;
}

void set_scaling(const std::vector<Moments>& moments, const std::vector<Quartiles>& quartiles,
                 const ScalingNeeds& needs, Preparation& preparation) {
  const bool keeps_columns = preparation.scaling == Scaling::automatic && needs.metric.has_origin;
  const bool keeps_constants =
      needs.constant_columns || std::ranges::none_of(moments, &Moments::varies);
  for (std::size_t k = 0; k < moments.size(); ++k) {
    Feature& feature = preparation.features[k];
    Moments known = moments[k];
    if (std::isnan(known.origin)) known.origin = 0;  // Only rows of no weight have a value.
    const Scale scale = feature.category || keeps_columns
                            ? Scale()
                            : scale_of(preparation.scaling, known, quartiles[k]);
    feature.divisor = scale.divisor;
    feature.centre = needs.metric.has_origin || (feature.category && known.varies()) ? scale.centre
                                                                                     : known.origin;
    feature.is_constant = !known.varies() && !keeps_constants && feature.centre == known.origin;
  }
  if (preparation.fields && preparation.scaling == Scaling::automatic && !keeps_columns) {
    share_divisors(moments, preparation);
  }
  if (!preparation.is_of_directions()) check_spread(preparation, moments);
}

}  // namespace

void Dataset::learn_scaling(const ScalingNeeds& needs, Preparation& preparation,
                            std::vector<std::string>& notes) {
  const Scaling scaling = preparation.scaling;
  if (scaling == Scaling::chi_square) {
    const auto count = [&] { return sum(FeatureTotalsRequest{preparation}); };
    return learn_chi_square(schema().source, count, preparation);
  }
  if (needs.metric.of_counts && (scaling == Scaling::standard || scaling == Scaling::robust)) {
    fail("⟦scale={}⟧ makes values negative, and this metric is for counts; ⟦scale=range⟧ does not",
         name_of(scaling));
  }
  for (Feature& feature : preparation.features) {
    feature.is_count = needs.metric.of_counts;
    feature.is_presence = needs.metric.of_presence;
  }
  std::vector<Moments> moments = feature_moments(preparation);
  const std::vector<Quartiles> quartiles = scaling == Scaling::robust
                                               ? quartiles_of(*this, preparation, moments)
                                               : std::vector<Quartiles>(moments.size());
  if (scaling != Scaling::none && scaling != Scaling::hellinger && !preparation.fields) {
    flat_columns_ = judge_shapes(*this, needs, preparation, moments, notes);
  }
  preparation.for_cosine = needs.metric.is_angle;
  set_scaling(moments, quartiles, needs, preparation);
}

}  // namespace tessom
