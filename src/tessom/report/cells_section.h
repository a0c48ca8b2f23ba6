// The report's sections on a cytometer's cells: the tree, and each population's size and markers.
#pragma once

#include <cstddef>
#include <string>

#include "tessom/model/placement.h"
#include "tessom/table/levels.h"

namespace tessom {

// The tree and a table of the populations. Like the next, it is empty unless the map is of
// channels.
std::string populations_html(const Map& map, const Table& table, const Placement& placement,
                             std::size_t threads);

// For each population, its share of each sample and its medians there.
std::string samples_html(const Map& map, const Table& table, const Placement& placement,
                         const Levels& samples, std::size_t threads);

}  // namespace tessom
