// Learns each feature's centre and divisor from the training rows, wherever they are.

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/dataset/dataset.h"
#include "tessom/dataset/quartiles.h"
#include "tessom/preprocess/chi_square.h"
#include "tessom/preprocess/softening.h"

namespace tessom {
namespace {

// Below this, the square of a difference is lost in a float.
constexpr double least_spread = 1e-15;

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

using BinsVisit = std::function<void(std::size_t feature, const std::vector<Bin>&)>;

// Bins are narrow near their origin. It starts at the least value, and moves to the median's bin
// while that is too coarse, so the result does not depend on the order of the rows.
void for_each_histogram(Dataset& rows, const Preparation& preparation,
                        std::vector<std::pair<std::size_t, double>> origin_of,
                        const BinsVisit& visit) {
  const std::size_t at_once = std::max<std::size_t>(1024, preparation.features.size() / 16);
  for (std::size_t next = 0; next < origin_of.size();) {
    Preparation some = {.scaling = Scaling::none,
                        .weights = preparation.weights,
                        .has_names = preparation.has_names};
    std::vector<double> origins;
    for (std::size_t i = next; i < std::min(origin_of.size(), next + at_once); ++i) {
      some.features.push_back(preparation.features[origin_of[i].first]);
      origins.push_back(origin_of[i].second);
    }
    for (const Histogram& histogram : rows.histograms(some, origins)) {
      const std::size_t feature = origin_of[next++].first;
      const std::vector<Bin> bins = histogram.bins();
      const Bin& middle = bins[median_bin(bins)];
      if (middle.is_one_value() || middle.weight <= weight_of(bins) / 16) {
        visit(feature, bins);
      } else {
        origin_of.emplace_back(feature, middle.least);
      }
    }
  }
}

void judge_tails(Dataset& rows, bool softens, Preparation& preparation,
                 std::vector<Moments>& moments, std::vector<std::string>& notes) {
  std::vector<std::pair<std::size_t, double>> suspects;
  for (std::size_t k = 0; k < moments.size(); ++k) {
    if (preparation.features[k].category || !may_have_far_values(moments[k])) continue;
    suspects.emplace_back(k, moments[k].least);
  }
  std::vector<FarValue> far;
  for_each_histogram(rows, preparation, suspects, [&](std::size_t k, const std::vector<Bin>& bins) {
    Feature& feature = preparation.features[k];
    // Only then are the bins' values the file's own.
    if (!feature.is_curved()) add_far_values(bins, moments[k], feature.column, far);
    if (softens) soften(bins, feature, moments[k]);
  });
  if (!far.empty()) notes.push_back(note_on(far));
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
  std::vector<Moments> moments = feature_moments(preparation);
  const std::vector<Quartiles> quartiles = scaling == Scaling::robust
                                               ? quartiles_of(*this, preparation, moments)
                                               : std::vector<Quartiles>(moments.size());
  if (scaling != Scaling::none && scaling != Scaling::hellinger) {
    judge_tails(*this, scaling == Scaling::automatic && !needs.metric.has_origin, preparation,
                moments, notes);
  }
  preparation.for_cosine = needs.metric.is_angle;
  set_scaling(moments, quartiles, needs, preparation);
  moments_ = std::move(moments);
}

}  // namespace tessom
