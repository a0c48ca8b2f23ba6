// The types that a workbook or a Parquet file gives the columns that tessom writes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tessom {

// An instant is a timestamp in UTC.
enum class CellType : std::uint8_t { real, whole, text, boolean, date, timestamp, instant };

inline constexpr int most_shown_decimals = 6;

struct Heading {
  std::string name;
  CellType type = CellType::real;
  std::optional<int> decimals = {};  // That a workbook shows. It stores them all.
};

}  // namespace tessom
