// Pictures of a map on its own tiles.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

std::string umatrix_svg(const Map& map);

// With a dot on each unit for its rows, coloured by the first label that has a few classes.
std::string umatrix_svg(const Map& map, const Table& table, std::size_t threads = 0);

// A small map for each feature, in the data's own units. `features` are names of features or of
// columns, with commas between them. Default: all that vary, or the first 64 of them.
std::string components_svg(const Map& map, const std::vector<std::string>& features = {});

// How many rows each unit wins, or how much weight.
std::string hits_svg(const Map& map, const Table& table, std::size_t threads = 0);

// The rows' names on their units, or each unit's commonest class. `label` is a column that the
// map carries. Default: the one that names the rows or, if there is none or they are many, the
// first with a few classes; and for a map of categorical data, items_svg().
std::string labels_svg(const Map& map, const Table& table, const std::string& label = {},
                       std::size_t threads = 0);

// Names each unit by its most typical training row on a map of dissimilarities, and by its top term
// on a map of sparse rows.
std::string unit_names_svg(const Map& map);

// The map must have clusters. `table` may be null.
std::string clusters_svg(const Map& map, const Table* table = nullptr, std::size_t threads = 0);

}  // namespace tessom
