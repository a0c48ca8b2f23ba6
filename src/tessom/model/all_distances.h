// The distance from every row to every prototype. Placing rows needs no such table.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

// A column for each unit. It is NaN for a row with nothing known, and where there is no path.
Matrix<double> all_distances(const Map& map, const Table& table, std::vector<std::string>& notes,
                             std::size_t threads = 0);

}  // namespace tessom
