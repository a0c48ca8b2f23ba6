// A table over arrays in the caller's memory, whose numbers are read where they lie.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tessom/table/table.h"

namespace tessom {

// One or more columns of numbers. NaN is a missing value.
struct NumberArray {
  using First = std::variant<const float*, const double*, const std::int8_t*, const std::int16_t*,
                             const std::int32_t*, const std::int64_t*, const std::uint8_t*,
                             const std::uint16_t*, const std::uint32_t*, const std::uint64_t*>;

  First first;
  std::size_t columns = 1;
  std::ptrdiff_t row_step = static_cast<std::ptrdiff_t>(columns);  // In numbers, not bytes.
  std::ptrdiff_t column_step = 1;
  std::shared_ptr<const void> owner = {};  // Kept for as long as the table is.
  ColumnKind kind = ColumnKind::number;    // Or boolean, for 0 and 1.
};

// One column. An empty cell is a missing value.
struct TextArray {
  Texts cells;
  ColumnKind kind = ColumnKind::text;
};

struct Arrays {
  std::string source = "the data";
  std::size_t rows = 0;
  std::vector<std::variant<NumberArray, TextArray>> parts = {};  // From left to right.
  std::vector<std::string> names = {};                           // Default: x0, x1, ...
  bool find_ids = false;                    // Whether to tell ids and labels, as in a text file.
  std::optional<NumberArray> weights = {};  // Becomes a last column, named as below.
  std::size_t threads = 0;                  // 0: all usable cores.
};

inline constexpr std::string_view weights_of_arrays = "(row weight)";

Table table_of(Arrays arrays);

}  // namespace tessom
