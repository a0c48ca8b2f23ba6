// The rows as dots, each at its continuous place on the lattice.
#pragma once

#include <cstddef>
#include <string>

#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

// The dots have the colours of their clusters, or of `label`: a column that the map carries. Its
// numbers are shown on a scale, and names that make no classes are written where they fit.
std::string embedding_svg(const Map& map, const Table& table, const std::string& label = {},
                          std::size_t threads = 0);

}  // namespace tessom
