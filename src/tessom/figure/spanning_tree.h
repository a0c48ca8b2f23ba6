// The nodes and the edges of a map's minimal spanning tree.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/model/map.h"

namespace tessom {

struct SpanningTree {
  std::vector<std::size_t> node_of_unit;
  std::vector<Unit> units;  // For each node, the one that stands for it.
  // Each node's neighbour on the way to node 0, and how far that is.
  std::vector<std::size_t> parents = {};
  std::vector<double> lengths = {};
};

// Linked units of one cluster are pooled by Ward's method, until there are only `nodes` or no more
// can be. `hits` are the units' weights.
SpanningTree spanning_tree(const Map& map, const std::vector<double>& hits, std::size_t nodes);

}  // namespace tessom
