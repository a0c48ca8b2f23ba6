// A data set as a folder of Parquet files, such as sales/year=2024/part-0.parquet.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "tessom/table/table.h"

namespace tessom {

// At any depth, in the order of their paths. Throws if there is none.
std::vector<std::filesystem::path> parquet_files_in(const std::filesystem::path& folder);

// Adds a label for each of the NAME=VALUE folders that directly hold the table's source, unless it
// has such a column. Text beyond `memory` bytes waits in a scratch file.
void add_partition_columns(Table& table, std::size_t memory);

}  // namespace tessom
