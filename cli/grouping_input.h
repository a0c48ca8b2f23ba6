// The options that group the rows, order them in time, and name the clusters.
#pragma once

#include <string>
#include <vector>

#include "inputs.h"
#include "tessom/cluster/movement.h"

namespace tessom::cli {

Option by_option(Grouping& grouping, const std::string& help);
Option time_option(Grouping& grouping, const std::string& help);
Option subject_option(Grouping& grouping);
Option cluster_names_option(std::vector<std::string>& lists);
Option title_option(std::optional<std::string>& title);

// Adds the column `file` to the rows of several files, and to those of one if it is asked for.
void name_files(Table& table, const DataInput& data, const Grouping& grouping = {});

// DataInput::read_for(), with that column.
Table read_grouped(const DataInput& data, const Map& map, const Grouping& grouping = {});

// Makes labels of the columns that group or order the rows, unless an option gives them another
// use.
void set_aside(const Grouping& grouping, const Table& table, Selection& selection);

}  // namespace tessom::cli
