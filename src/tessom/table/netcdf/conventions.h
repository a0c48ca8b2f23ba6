// Finds the time, the grid and the fields among some variables, by the CF conventions.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tessom/table/netcdf/variable.h"
#include "tessom/table/read.h"

namespace tessom::netcdf {

// A row for each time, with the time as a label and then a column for each cell. The table shares
// the values that are in memory, and needs nothing else of the variables. `share` is the
// part of the times that is wanted.
Table table_of(const std::string& source, const std::vector<Variable>& variables,
               const ReadOptions& options, std::array<double, 2> share = {0, 1});

}  // namespace tessom::netcdf
