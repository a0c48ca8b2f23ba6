#include "tessom/cluster/column_modes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "tessom/cluster/jitter.h"
#include "tessom/cluster/separation.h"
#include "tessom/core/parallel.h"

namespace tessom {
namespace {

constexpr double valley_between_modes = 4.3;
constexpr double space_between_modes = 8;  // Once weighted, in the other columns' deviations.
constexpr double most_shared_variance = 0.005;
constexpr double most_judged_values = 1000;

// The first of the upper values, at a cut that explains much of the variance (Otsu 1979). That
// alone could halve a middle mode, so it is multiplied by the width of the space at the cut.
std::size_t best_cut(std::span<const float> sorted) {
  const auto count = static_cast<double>(sorted.size());
  const double mean = std::accumulate(sorted.begin(), sorted.end(), 0.0) / count;
  std::pair<double, std::size_t> best = {};
  double sum = 0;
  for (std::size_t at = 1; at < sorted.size(); ++at) {
    sum += sorted[at - 1] - mean;
    const auto below = static_cast<double>(at);
    const double space = sorted[at] - sorted[at - 1];
    best = std::max(best, {space * sum * sum / (below * (count - below)), at});
  }
  return best.second;
}

bool has_valley_at(std::span<const float> sorted, std::size_t cut) {
  if (std::min(cut, sorted.size() - cut) < least_tested_side) return false;
  RowCloud cloud = {Matrix<float>(sorted.size(), 1), std::vector<double>(sorted.size(), 1), {}};
  std::ranges::copy(sorted, cloud.points.values().begin());
  std::vector<std::size_t> rows(sorted.size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::array<double, 1> border = {std::midpoint(sorted[cut - 1], sorted[cut])};
  const auto low = std::span(rows).first(cut);
  const auto high = std::span(rows).subspan(cut);
  return separation_of(cloud, low, high, valley_between_modes).valley > valley_between_modes ||
         valley_near(cloud, low, high, border, valley_between_modes) > valley_between_modes;
}

// The median of each run of values that valleys part, in rising order.
void add_modes(std::span<const float> sorted, std::vector<float>& modes) {
  const std::size_t cut = best_cut(sorted);
  if (has_valley_at(sorted, cut)) {
    add_modes(sorted.first(cut), modes);
    add_modes(sorted.subspan(cut), modes);
  } else if (!sorted.empty()) {
    modes.push_back(sorted[sorted.size() / 2]);
  }
}

// In prepared numbers. Evenly spaced quantiles stand for the rows.
std::vector<float> modes_of(const std::vector<Bin>& bins, const Feature& feature,
                            double row_weight) {
  const double step = std::max(row_weight, weight_of(bins) / most_judged_values);
  std::vector<float> column;
  double below = 0;
  for (const Bin& bin : bins) {
    const auto next = [&] { return (static_cast<double>(column.size()) + 0.5) * step - below; };
    while (next() < bin.weight) {
      const double value =
          feature.within_limits(std::lerp(bin.least, bin.greatest, next() / bin.weight));
      column.push_back(static_cast<float>((value - feature.centre) / feature.divisor));
    }
    below += bin.weight;
  }
  Random random(1);
  Jitter(column, false).add_to(column, random);
  std::ranges::transform(sorted_values(column), column.begin(), &SortedValues::value_type::first);
  std::vector<float> modes;
  add_modes(column, modes);
  return modes;
}

double space_of(const std::vector<float>& modes) {
  return (modes.back() - modes.front()) / static_cast<double>(modes.size() - 1);
}

using Modes = std::map<std::size_t, std::vector<float>>;  // Of the dimensions that have several.

Modes modes_in(Dataset& rows, const Preparation& preparation, std::size_t threads) {
  const std::vector<std::vector<Bin>> flat = rows.take_flat_columns();
  const double row_weight = rows.counts().weight / rows.counts().rows;
  std::vector<std::vector<float>> found(flat.size());
  const std::size_t grain = grain_for(20 * static_cast<std::size_t>(rows.counts().rows));
  parallel_for(flat.size(), grain, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t k = first; k < last; ++k) {
      if (!flat[k].empty()) found[k] = modes_of(flat[k], preparation.features[k], row_weight);
    }
  });
  Modes modes;
  for (std::size_t k = 0, dimension = 0; k < found.size(); ++k) {
    if (preparation.features[k].is_constant) continue;
    if (found[k].size() > 1) modes[dimension] = std::move(found[k]);
    ++dimension;
  }
  return modes;
}

// The mean share of the other columns' variance that lies between the modes of one, less the most
// that chance would put there: a chi-square's mean and four of its deviations.
double share_in_others(Dataset& rows, const Modes::value_type& own,
                       const std::vector<std::size_t>& others) {
  const auto& [dimension, modes] = own;
  Prototypes prototypes(modes.size(), rows.counts().columns);
  for (std::size_t mode = 0; mode < modes.size(); ++mode) prototypes(mode, dimension) = modes[mode];
  Tally tally(modes.size(), prototypes.columns(), rows.counts().has_missing);
  rows.tally(prototypes, {}, tally);
  rows.end_epochs();
  double between = 0;
  for (const std::size_t other : others) {
    double sum = 0;
    double total = 0;
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
      const double weight = tally.weight(mode, other);
      if (weight > 0) between += std::pow(tally.sum(mode, other), 2) / weight;
      sum += tally.sum(mode, other);
      total += weight;
    }
    between -= sum * sum / total;
  }
  const auto freedom = static_cast<double>((modes.size() - 1) * others.size());
  const double by_chance = (freedom + 4 * std::sqrt(2 * freedom)) / rows.counts().rows;
  return (between / rows.counts().weight - by_chance) / static_cast<double>(others.size());
}

}  // namespace

std::vector<std::string> weigh_by_modes(Dataset& rows, Preparation& preparation,
                                        std::size_t threads) {
  std::vector<Feature*> features;
  for (Feature& feature : preparation.features) {
    if (!feature.is_constant) features.push_back(&feature);
  }
  const Modes modes = modes_in(rows, preparation, threads);
  std::vector<std::size_t> others;
  for (std::size_t k = 0; k < features.size(); ++k) {
    if (!features[k]->category && !modes.contains(k)) others.push_back(k);
  }
  const auto is_followed = [&](const Modes::value_type& own) {
    return share_in_others(rows, own, others) > most_shared_variance;
  };
  // The other columns' rows lie about this far from their centre.
  const double noise = std::sqrt(others.size());
  const auto is_hidden = [&](const Modes::value_type& own) { return space_of(own.second) < noise; };
  if (std::ranges::none_of(modes, is_hidden) || std::ranges::any_of(modes, is_followed)) return {};

  std::vector<std::string> names;
  for (const auto& [k, own] : modes) {
    features[k]->weight = std::max(1.0, std::round(space_between_modes / space_of(own)));
    if (features[k]->weight > 1) names.push_back(features[k]->column);
  }
  return names;
}

}  // namespace tessom
