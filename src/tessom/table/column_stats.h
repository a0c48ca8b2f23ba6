// What can be said of a table's columns once all their cells are known, however it arrived.
#pragma once

#include "tessom/table/table.h"

namespace tessom {

// Sets each numeric column's mean and count of missing values, and its problem if a value is
// infinite or too large. Finds the dates and the booleans among text. With `find_ids`, it guesses
// the roles.
void add_column_stats(Table& table, bool find_ids, std::size_t threads = 1);

}  // namespace tessom
