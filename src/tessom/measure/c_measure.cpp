// The C measure (Goodhill and Sejnowski 1996): the sum over pairs of rows of their distance times
// D between their winners. A sample's sum is scaled up to the number of pairs in all.
#include <cmath>
#include <numeric>

#include "tessom/measure/quality.h"

namespace tessom {

PairMeasure c_measure(const Mapped& mapped, const RowSample& sample) {
  if (sample.size() < 2) return {{}, [](double /*mean*/) { return 0.0; }};
  const auto of_row = [&](std::size_t row, std::span<const double> distances) {
    const std::vector<double> on_map = lattice_distances(mapped.map.lattice, sample.winners[row]);
    double sum = 0;
    for (std::size_t other = 0; other < row; ++other) {
      if (std::isnan(distances[other])) continue;
      sum += sample.weights[other] * distances[other] * on_map[sample.winners[other]];
    }
    return sum;
  };
  const auto of_mean = [&](double mean) {
    const auto pairs = [](std::size_t rows) {
      return static_cast<double>(rows) * static_cast<double>(rows - 1);
    };
    const double sum = mean * std::accumulate(sample.weights.begin(), sample.weights.end(), 0.0);
    return std::isfinite(sum) ? sum * (pairs(sample.population) / pairs(sample.size()))
                              : missing_value;
  };
  return {of_row, of_mean};
}

}  // namespace tessom
