// The distinct values of a column, in order: groups, times or subjects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tessom/table/table.h"

namespace tessom {

struct Levels {
  static constexpr std::size_t none = SIZE_MAX;

  std::string column = {};
  std::vector<std::string> names = {};
  std::vector<std::size_t> of_row = {};  // `none` for a missing value.

  // The same, but files go by the part in which their names differ: "2019" for sales_2019.csv.
  std::vector<std::string> short_names() const;
};

// In the order in which they first appear.
Levels levels_as_met(const Table& table, const Column& column);

// Numbers and dates rise, files keep their order, and other text is in alphabetical order.
Levels sorted_levels(const Table& table, const Column& column);

// The same, but text goes by the numbers in it, or else as it first appears, which a note says.
// Throws for dates whose order depends on whether the day or the month comes first.
Levels levels_in_time(const Table& table, const Column& column, std::vector<std::string>& notes);

// The pairs that occur, in the order of `major` and then of `minor`.
Levels paired_levels(const Levels& major, const Levels& minor);

}  // namespace tessom
