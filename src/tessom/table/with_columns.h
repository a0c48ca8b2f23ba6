// A table with more columns, or with fewer.
#pragma once

#include "tessom/table/table.h"

namespace tessom {

// Those of `more`, which has as many rows, follow the table's own.
Table with_columns(Table table, const Table& more);

// A copy of only these columns, which is quick to read however wide the table is.
Table only_columns(const Table& table, const std::vector<const Column*>& columns);

}  // namespace tessom
