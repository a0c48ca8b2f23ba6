// One table from several files, or from one reader's share of them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/table/read.h"

namespace tessom {

// Processes that read one table together.
struct Readers {
  std::size_t own = 0;
  std::size_t count = 1;
  // Sends a message, and returns that of every reader.
  std::function<std::vector<std::string>(const std::string&)> gather = [](auto& message) {
    return std::vector{message};
  };
};

// The rows of each file in turn. All must have the same columns, in any order. A folder stands
// for its Parquet files, and each of several sheets counts as a file.
//
// With several readers, the files' bytes are divided evenly among them, and this is one's share. It
// may have no rows, and then it has no columns either.
Table read_tables(const std::vector<std::filesystem::path>& paths, ReadOptions options = {},
                  const Readers& readers = {});

inline constexpr std::string_view file_column = "file";

// Adds that label, with the name of each row's file, or its path where names recur. It is file_2 if
// the name is taken. Text beyond `memory` bytes waits in a scratch file.
void add_file_column(Table& table, std::size_t memory = SIZE_MAX);

// What the parts say of their columns together: a table with no numbers or text. A column is of
// the kind that most of its cells are. It is an id if it is one in every part, or
// through them all. It has a problem if its unit differs between parts.
Table joint_schema(const std::vector<Table>& parts);

}  // namespace tessom
