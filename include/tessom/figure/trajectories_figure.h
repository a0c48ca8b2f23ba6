// Rows that move over the map in time.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/cluster/movement.h"

namespace tessom {

// A few subjects get a path each. Of many, those that change cluster stand out, and where there are
// too many steps to draw, arrows show how many go each way. `subjects` are names with commas
// between them. Default: all.
std::string trajectories_svg(const Map& map, const Table& table, Tracks tracks,
                             const std::vector<std::string>& subjects = {},
                             std::size_t threads = 0);

// For the report: the picture, and a sentence on how to read it.
std::string trajectories_html(const Map& map, const Table& table, const Tracks& tracks,
                              std::size_t threads = 0);

}  // namespace tessom
