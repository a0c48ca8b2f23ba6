// The types that a workbook or a Parquet file gives the columns that tessom writes.
#pragma once

#include <cstdint>
#include <string>

namespace tessom {

enum class CellType : std::uint8_t { real, whole, text, boolean, date, timestamp };

struct Heading {
  std::string name;
  CellType type = CellType::real;
};

}  // namespace tessom
