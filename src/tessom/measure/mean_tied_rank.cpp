// The mean tied rank (López-Rubio and Díaz Ramos 2014): the other units are ranked by D from the
// winner, with ties sharing their mean rank, and the runner-up's rank is averaged over the rows.
#include <algorithm>

#include "tessom/measure/quality.h"

namespace tessom {

double mean_tied_rank(const Mapped& mapped) {
  if (mapped.map.lattice.units() < 2) return missing_value;
  const Placement& placement = mapped.placement;
  return mean_by_winner(mapped, [&](Unit winner, std::span<const std::size_t> rows) {
    const std::vector<double> distances = lattice_distances(mapped.map.lattice, winner);
    std::vector<double> others = distances;
    others.erase(others.begin() + winner);
    std::ranges::sort(others);
    double sum = 0;
    for (const std::size_t row : rows) {
      // A row with a path to one unit only is as well placed as it can be.
      const Unit second = placement.runners_up[row];
      const auto [first, last] = std::equal_range(
          others.begin(), others.end(), second == no_unit ? others.front() : distances[second]);
      const auto twice = (first - others.begin()) + (last - others.begin()) + 1;
      sum += placement.weight(row) * static_cast<double>(twice) / 2;
    }
    return sum;
  });
}

}  // namespace tessom
