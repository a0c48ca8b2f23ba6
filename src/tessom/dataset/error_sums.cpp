#include "tessom/dataset/error_sums.h"

#include <numeric>

namespace tessom {

void ErrorSums::add(const Placement& placement) {
  const std::vector<double> own = hits_of(*lattice, placement);
  const double weight = std::reduce(own.begin(), own.end());
  if (weight == 0) return;
  const Errors means = errors_of(*lattice, placement);
  auto total = totals.begin();
  for (const double hit : own) *total++ += hit;
  for (const double mean : {means.mse, means.quantization_error, means.topographic_error}) {
    *total++ += weight * mean;
  }
}

Errors ErrorSums::errors() const {
  const auto sums = totals.end() - 3;
  const double weight = std::reduce(totals.begin(), sums);
  if (weight == 0) return errors_of(*lattice, {});  // It says why there are none.
  return {sums[0] / weight, sums[1] / weight, sums[2] / weight};
}

}  // namespace tessom
