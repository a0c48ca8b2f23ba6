// The explained variance: 1 less the ratio of the rows' mean squared distance to their winners to
// that to their mean.
#include <cmath>

#include "tessom/measure/quality.h"

namespace tessom {

double explained_variance(const Mapped& mapped) {
  const std::vector<std::size_t> rows = rows_that_count(mapped);
  const std::vector<double> to_mean = mapped.distances.to_mean(rows);
  double left = 0;
  double whole = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double weight = mapped.placement.weight(rows[i]);
    const double to_winner = mapped.distances.to_unit(rows[i], mapped.placement.winners[rows[i]]);
    left += weight * to_winner * to_winner;
    whole += weight * to_mean[i] * to_mean[i];
  }
  return whole > 0 ? 1 - left / whole : missing_value;
}

}  // namespace tessom
