// What one cell's text can mean. Whether 1,234 is above or below 2 is for its column to settle.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tessom/core/samples.h"
#include "tessom/table/texts.h"

namespace tessom {

enum class Spelling : std::uint8_t {
  blank,
  missing_word,   // NA, ?, ..
  word,           // Anything else that is not a number.
  plain,          // 12, 1e5, $1 234
  compact_date,   // 20240131, which is also a plain number.
  code,           // 007, or more digits than a double holds: also a plain number.
  point,          // 1.5, 1,234.5, 1,234,567
  point_or_date,  // 18.30, 2024.01, 24.2024: a number with a point, or a time, a month or a week.
  month,          // 10.2024, which is also a number with a point.
  padded,         // 01.2024, 09.30: a number with a point too, but more often a date or a time.
  comma,          // 1,5, 1.234,5, 1.234.567
  either_point,   // 1.234
  either_comma,   // 1,234
};

inline constexpr std::size_t spellings = 13;

struct Cell {
  Spelling spelling = Spelling::blank;

  // They differ only where the spelling could be either.
  double with_decimal_point = missing_value;
  double with_decimal_comma = with_decimal_point;

  bool is_number() const { return spelling > Spelling::word; }
};

// A percentage keeps its face value: 24% is 24.
Cell read_cell(std::string_view text);

// The same for each of the texts, and faster. They are left as they were.
void read_cells(Texts& texts, std::vector<Cell>& cells);

// The same for a cell that may end in `unit`, as "39.1 mm" does.
Cell read_cell(std::string_view text, std::string_view unit);
// That ending, or nothing if the text is not a number and a unit.
std::string_view unit_of(std::string_view text);

// "true" or "false", in any case.
std::optional<bool> read_truth(std::string_view text);

// A date, a time of day, or both, in one of the common spellings.
bool is_date(std::string_view text);

// The months of some cells like 01.2024.
struct Months {
  std::uint16_t seen = 0;  // A bit for each. None, unless all the numbers are such.
  bool is_padded = false;

  // False, and nothing is added, if the text is no month.
  bool add(std::string_view text);

  // Measurements near 1.2 or 10.2 look like one month, and have no zero in front.
  bool are_sure() const { return is_padded || std::popcount(seen) > 2; }
};

// Whether the text is sure to have no space around it, because it starts and ends in visible ASCII.
inline bool is_bare(std::string_view text) {
  const auto is_visible = [](char c) { return c > ' ' && c < '\x7F'; };
  return text.empty() || (is_visible(text.front()) && is_visible(text.back()));
}

// Without the spaces around it, no-break spaces included.
std::string_view stripped(std::string_view text);

}  // namespace tessom
