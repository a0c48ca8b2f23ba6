// The measure of Kaski and Lagus (1996): the mean distance from a row to its winner, and on from
// there to its runner-up by the shortest way along the links between prototypes.
#include <queue>
#include <unordered_map>

#include "tessom/measure/quality.h"

namespace tessom {
namespace {

// Dijkstra's search, taken only as far as it is asked to go.
class WayAlongLinks {
 public:
  WayAlongLinks(const Mapped& mapped, Unit from) : mapped_(&mapped) { open_.emplace(0, from); }

  double to(Unit goal) {
    const Map& map = mapped_->map;
    while (!lengths_.contains(goal) && !open_.empty()) {
      const auto [length, unit] = open_.top();
      open_.pop();
      if (!lengths_.emplace(unit, length).second) continue;
      for (const Unit next : map.lattice.neighbours(unit)) {
        if (lengths_.contains(next)) continue;
        open_.emplace(length + mapped_->distances.between(unit, next), next);
      }
    }
    return lengths_.contains(goal) ? lengths_.at(goal) : missing_value;
  }

 private:
  using Reached = std::pair<double, Unit>;

  const Mapped* mapped_;
  std::unordered_map<Unit, double> lengths_;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> open_;
};

}  // namespace

double kaski_lagus(const Mapped& mapped) {
  return mean_by_winner(mapped, [&](Unit winner, std::span<const std::size_t> rows) {
    WayAlongLinks way(mapped, winner);
    double sum = 0;
    for (const std::size_t row : rows) {
      const Unit second = mapped.placement.runners_up[row];
      sum += mapped.placement.weight(row) *
             (mapped.distances.to_unit(row, winner) + (second == no_unit ? 0 : way.to(second)));
    }
    return sum;
  });
}

}  // namespace tessom
