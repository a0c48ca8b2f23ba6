// A map of categorical data, with its columns or categories written on their units.
#pragma once

#include <cstddef>
#include <string>

#include "tessom/cluster/row_labels.h"
#include "tessom/model/placement.h"

namespace tessom {

// The map must have been made by a method. With a table, each unit also names or counts its rows.
std::string items_svg(const Map& map, const Table* table = nullptr, std::size_t threads = 0);

// The same picture as a section of the report, with each cluster's list. Empty for other maps.
std::string items_html(const Map& map, const RowLabels& labels, const Placement& placement);

}  // namespace tessom
