#include "tessom/train/refinement.h"

#include <algorithm>
#include <cmath>

#include "tessom/train/schedule.h"

namespace tessom {

std::size_t ordering_epochs(std::size_t epochs, std::optional<TargetType> target) {
  // Fewer topographic errors would cost a supervised map its accuracy.
  if (target) return target == TargetType::classes ? epochs - epochs / 3 : epochs;
  constexpr std::size_t fewest = 6;
  return std::min(epochs, std::max(epochs / 3, fewest));
}

RefiningStep refining_step(const Lattice& lattice, const RowCounts& rows, std::size_t step,
                           std::size_t steps) {
  // Small counts as weights give the map of the repeated rows, and their unit does not matter. But
  // a hundred countries do not become billions of rows by their populations.
  const double repeated = std::min(rows.weight / rows.least_weight, 4 * rows.rows);
  // The fewer rows a unit has, the more it learns from its neighbours' rows, and the less from the
  // noise of its own.
  const double rows_per_unit = repeated / static_cast<double>(lattice.units());
  const double finest = std::max(1.5 / std::pow(rows_per_unit, 0.25), 0.5);
  // Steps overshoot at first, which is faster. Their fall to nothing averages out the draws' noise.
  const double left = static_cast<double>(steps - step) / static_cast<double>(steps + 1);
  return {value_at({2.5 * finest, finest}, Decay::inverse, 0, step, steps), 1.7 * left};
}

}  // namespace tessom
