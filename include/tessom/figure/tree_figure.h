// The minimal spanning tree of the units, with a star of each one's medians, as FlowSOM draws it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

inline constexpr std::size_t most_tree_nodes = 1000;

// Without rows, the stars show the prototypes. `features` are as for components_svg().
std::string tree_svg(const Map& map, const Table* table = nullptr,
                     const std::vector<std::string>& features = {}, std::size_t threads = 0);

// Of rows that are placed already.
std::string tree_svg(const Map& map, const Table& table, const Placement& placement,
                     std::size_t threads = 0);

}  // namespace tessom
