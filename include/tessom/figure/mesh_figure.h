// The map as a net in the space of its data: as it ended, and as it unfolded. A forbidden-region
// map is drawn on its ground.
#pragma once

#include <cstddef>
#include <string>

#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

// Two features under the Euclidean metric also get each unit's Voronoi cell. `table` may be null.
std::string mesh_svg(const Map& map, const Table* table = nullptr, std::size_t threads = 0);

// Plays in a browser, and shows the last frame elsewhere. The training is replayed on the table.
std::string animation_svg(const Map& map, const Table& table, std::size_t threads = 0);

}  // namespace tessom
