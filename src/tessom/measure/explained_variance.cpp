// The explained variance: 1 less the ratio of the rows' mean squared distance to their winners to
// that to their mean.
#include <cmath>

#include "tessom/measure/quality.h"

namespace tessom {

double explained_variance(const Mapped& mapped) {
  const std::vector<std::size_t> rows = rows_that_count(mapped);
  const std::vector<double> exact = mean_of(Samples(mapped.rows, mapped.placement.weights), rows);
  const std::vector<float> mean(exact.begin(), exact.end());
  double left = 0;
  double whole = 0;
  for (const std::size_t row : rows) {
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
