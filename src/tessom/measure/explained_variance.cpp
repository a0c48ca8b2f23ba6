// The explained variance: 1 less the ratio of the rows' mean squared distance to their winners to
// that to their mean.
#include <cmath>

#include "tessom/measure/quality.h"

namespace tessom {
namespace {

std::vector<float> mean_row(const Mapped& mapped) {
  const std::size_t columns = mapped.rows.columns();
  std::vector<double> sums(columns);
  std::vector<double> weights(columns);
  for (std::size_t row = 0; row < mapped.rows.rows(); ++row) {
    for (std::size_t k = 0; mapped.placement.counts(row) && k < columns; ++k) {
      if (std::isnan(mapped.rows(row, k))) continue;
      sums[k] += mapped.placement.weight(row) * mapped.rows(row, k);
      weights[k] += mapped.placement.weight(row);
    }
  }
  std::vector<float> mean(columns);
  for (std::size_t k = 0; k < columns; ++k) {
    if (weights[k] > 0) mean[k] = static_cast<float>(sums[k] / weights[k]);
  }
  return mean;
}

}  // namespace

double explained_variance(const Mapped& mapped) {
  const std::vector<float> mean = mean_row(mapped);
  double left = 0;
  double whole = 0;
  for (std::size_t row = 0; row < mapped.rows.rows(); ++row) {
    if (!mapped.placement.counts(row)) continue;
    const auto square_to = [&](std::span<const float> point) {
      const double apart = mapped.point_distance(mapped.rows.row(row), point);
      return mapped.placement.weight(row) * apart * apart;
    };
    left += square_to(mapped.map.prototypes.row(mapped.placement.winners[row]));
    whole += square_to(mean);
  }
  return whole > 0 ? 1 - left / whole : missing_value;
}

}  // namespace tessom
