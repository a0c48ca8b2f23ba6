#include "tessom/measure/errors.h"

#include "tessom/core/fail.h"

namespace tessom {

Errors errors_of(const Lattice& lattice, const Placement& placement) {
  if (placement.runners_up.size() != placement.winners.size()) {
    fail("the topographic error needs a placement with runners-up");
  }
  Errors sums;
  double total = 0;
  for (std::size_t row = 0; row < placement.winners.size(); ++row) {
    const Unit winner = placement.winners[row];
    const Unit runner_up = placement.runners_up[row];
    if (winner == no_unit) continue;
    const double weight = placement.weight(row);
    const double distance = placement.distances[row];
    total += weight;
    sums.mse += weight * distance * distance;
    sums.quantization_error += weight * distance;
    if (runner_up != no_unit && !lattice.linked(winner, runner_up)) {
      sums.topographic_error += weight;
    }
  }
  if (total == 0) fail("no row has both a unit and a weight above 0, so there is nothing to score");
  return {sums.mse / total, sums.quantization_error / total, sums.topographic_error / total};
}

}  // namespace tessom
