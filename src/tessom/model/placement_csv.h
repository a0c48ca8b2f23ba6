// Writes where rows fall on a map, as a table in any format.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/model/placement.h"
#include "tessom/table/table_writer.h"

namespace tessom {

// The carried columns, and then each row's unit, its position, the distance to it, its cluster and
// the row's misfit. With `impute` the feature columns follow, their missing values filled from the
// winner. The row's continuous place comes last.
std::vector<Heading> placement_headings(const Map& map, const Table& table, bool impute);

// `table` may be a slice of the one that gave the headings.
void write_placement(const Map& map, const Table& table, const Placement& placement, bool impute,
                     std::size_t threads, TableWriter& writer);

}  // namespace tessom
