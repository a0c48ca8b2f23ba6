// What pandas records beside a Parquet or Feather file's columns. A file whose description cannot
// be understood still has those columns.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tessom {

// The fields that hold the index, or else a range that it counts.
struct PandasIndex {
  std::vector<std::string> fields;
  std::string range_name;  // Without one, the range only numbers the rows.
  double start = 0;
  double step = 1;
};

// The fields that may be stored as numbers, and are none.
struct PandasTypes {
  std::set<std::string> categorical;
  std::map<std::string, std::string> periods;  // With a frequency, such as M or Q-DEC.
};

PandasIndex pandas_index(const std::string& description);
PandasTypes pandas_types(const std::string& description);

// Turns a count of periods from 1970 into 2020, 2020Q1, 2020-01, or the day or time of its start.
void spell_period(std::string_view frequency, std::string& cell);

}  // namespace tessom
