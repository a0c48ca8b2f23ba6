// One table from several files, or from one reader's share of them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "tessom/table/read.h"

namespace tessom {

// The rows of each file in turn. All must have the same columns, in any order.
//
// With several `readers`, the files' bytes are divided evenly among them, and this is the share of
// the one numbered `reader`. It may have no rows, and then it has no columns either.
Table read_tables(const std::vector<std::filesystem::path>& paths, ReadOptions options = {},
                  std::size_t reader = 0, std::size_t readers = 1);

// What the parts say of their columns together: a table with no numbers or text. A column is of
// the kind that most of its cells are. It is a running index if it is one in every part, or
// through them all. It has a problem if one part assumed a decimal mark that another belies.
Table joint_heading(const std::vector<Table>& parts);

}  // namespace tessom
