// The silhouette (Rousseeuw 1987), with units as clusters: the mean of (b - a) / max(a, b), where a
// is a row's mean distance to the others of its unit and b that to the nearest other unit's rows.
#include <algorithm>
#include <cmath>

#include "tessom/measure/quality.h"

namespace tessom {

PairMeasure silhouette(const RowSample& sample) {
  std::vector<Unit> used = sample.winners;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  if (used.size() < 2) return {{}, [](double /*mean*/) { return missing_value; }};
  std::vector<std::size_t> clusters;
  clusters.reserve(sample.size());
  for (const Unit winner : sample.winners) {
    clusters.push_back(
        static_cast<std::size_t>(std::ranges::lower_bound(used, winner) - used.begin()));
  }

  const auto of_row = [&sample, used, clusters](std::size_t row,
                                                std::span<const double> distances) {
    std::vector<double> sums(used.size());
    std::vector<double> weights(used.size());
    for (std::size_t other = 0; other < distances.size(); ++other) {
      if (other == row || std::isnan(distances[other])) continue;
      sums[clusters[other]] += sample.weights[other] * distances[other];
      weights[clusters[other]] += sample.weights[other];
    }
    double within = missing_value;
    double nearest = missing_value;
    for (std::size_t cluster = 0; cluster < used.size(); ++cluster) {
      double& mean = cluster == clusters[row] ? within : nearest;
      if (weights[cluster] > 0) mean = std::fmin(mean, sums[cluster] / weights[cluster]);
    }
    const double value = (nearest - within) / std::max(within, nearest);
    return std::isnan(value) ? 0 : value;  // As for a row that is alone in its unit.
  };
  return {of_row, [](double mean) { return mean; }};
}

}  // namespace tessom
