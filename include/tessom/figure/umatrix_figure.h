// The U-matrix as a picture.
#pragma once

#include <cstddef>
#include <string>

#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

std::string umatrix_svg(const Map& map);

// With a dot on each unit for its rows, coloured by the first label that has a few classes.
std::string umatrix_svg(const Map& map, const Table& table, std::size_t threads = 0);

}  // namespace tessom
