// The topographic function (Villmann, Der, Herrmann and Martinetz 1997). Two units border in the
// data if they are some row's nearest two. For k > 0, Φ(k) is the mean number of units that border
// a unit but are more than k links from it. For k < 0 the two graphs change parts, and
// Φ(0) = Φ(1) + Φ(-1).
#include <algorithm>
#include <limits>
#include <set>
#include <unordered_map>

#include "tessom/measure/quality.h"

namespace tessom {
namespace {

using Adjacency = std::vector<std::set<Unit>>;

constexpr std::size_t no_way = std::numeric_limits<std::size_t>::max();

// For each end of each edge of `edges`, how many edges of `ways` lead to its other end.
std::vector<std::size_t> detours(const Adjacency& edges, const Adjacency& ways) {
  std::vector<std::size_t> lengths;
  for (Unit from = 0; from < edges.size(); ++from) {
    std::unordered_map<Unit, std::size_t> reached = {{from, 0}};
    std::vector<Unit> queue = {from};
    std::size_t next = 0;
    for (const Unit goal : edges[from]) {
      for (; !ways[goal].empty() && !reached.contains(goal) && next < queue.size(); ++next) {
        const std::size_t length = reached.at(queue[next]) + 1;
        for (const Unit unit : ways[queue[next]]) {
          if (reached.emplace(unit, length).second) queue.push_back(unit);
        }
      }
      lengths.push_back(reached.contains(goal) ? reached.at(goal) : no_way);
    }
  }
  std::ranges::sort(lengths);
  return lengths;
}

}  // namespace

TopographicFunction topographic_function(const Mapped& mapped) {
  const Lattice& lattice = mapped.map.lattice;
  Adjacency linked(lattice.units());
  Adjacency bordering(lattice.units());
  const auto join = [](Adjacency& graph, Unit a, Unit b) {
    graph[a].insert(b);
    graph[b].insert(a);
  };
  for (const auto& [a, b] : lattice.links()) join(linked, a, b);
  for (const std::size_t row : rows_that_count(mapped)) {
    const Unit second = mapped.placement.runners_up[row];
    if (second != no_unit) join(bordering, mapped.placement.winners[row], second);
  }

  const std::array<std::vector<std::size_t>, 2> lengths = {detours(linked, bordering),
                                                           detours(bordering, linked)};
  std::size_t reach = 1;
  for (const std::vector<std::size_t>& side : lengths) {
    for (const std::size_t length : side) reach = std::max(reach, length == no_way ? 1 : length);
  }
  const auto beyond = [&](const std::vector<std::size_t>& side, std::size_t k) {
    return static_cast<double>(side.end() - std::ranges::upper_bound(side, k)) /
           static_cast<double>(lattice.units());
  };
  std::vector<double> values(2 * reach + 1);
  for (std::size_t k = 1; k <= reach; ++k) {
    values[reach - k] = beyond(lengths[0], k);
    values[reach + k] = beyond(lengths[1], k);
  }
  values[reach] = values[reach - 1] + values[reach + 1];
  return {values};
}

}  // namespace tessom
