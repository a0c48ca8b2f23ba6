// The distortion (Cottrell, Fort and Pagès 1998): the mean over the rows of Σ θ·‖x - w‖² over the
// units, with the kernel and the σ that the training ended on.
#include "tessom/geometry/geometry.h"
#include "tessom/measure/quality.h"

namespace tessom {
namespace {

Neighbourhood last_neighbourhood(const Map& map) {
  constexpr double depth = 25;
  // A map from another tool does not say how it was trained.
  const Training training = map.geometry->with_defaults(map.training, map.lattice, 1, 1);
  const double sigma =
      value_at(training.sigma.value(), training.decay.value(), training.ordering_share, 0, 1);
  return {training.kernel, sigma, depth};
}

}  // namespace

double distortion(const Mapped& mapped) {
  const Map& map = mapped.map;
  const Neighbourhood neighbourhood = last_neighbourhood(map);
  return mean_by_winner(mapped, [&](Unit winner, std::span<const std::size_t> rows) {
    std::vector<double> thetas;
    const UnitRange range = neighbourhood.weigh_around(map.lattice, winner, thetas);
    double sum = 0;
    for (std::size_t i = 0; i < range.size(); ++i) {
      if (thetas[i] == 0) continue;
      for (const std::size_t row : rows) {
        const double apart = mapped.distances.to_unit(row, static_cast<Unit>(range.first + i));
        sum += mapped.placement.weight(row) * thetas[i] * apart * apart;
      }
    }
    return sum;
  });
}

}  // namespace tessom
