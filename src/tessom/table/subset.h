// Some of a table's rows, as a table.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/table/table.h"

namespace tessom {

// It shares the table's numbers, and its columns keep their kinds. Rising rows are read fastest.
Table subset(const Table& table, std::vector<std::size_t> rows);

}  // namespace tessom
