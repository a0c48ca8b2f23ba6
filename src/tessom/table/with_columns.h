// A table with further columns.
#pragma once

#include "tessom/table/table.h"

namespace tessom {

// Those of `more`, which has as many rows, follow the table's own.
Table with_columns(Table table, const Table& more);

}  // namespace tessom
