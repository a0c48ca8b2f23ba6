// Whether 1.234 and 1,234 are above or below 2. One rule settles it for the whole table:
// the mark is the one that the column shows, else the file, else the files with the same delimiter.
// If none shows one, it is a point among commas or spaces, and otherwise the user must say.
#pragma once

#include <cstdint>
#include <vector>

namespace tessom {

// What some cells have, as bits. Those of two sets of cells add by "or".
using Signs = std::uint8_t;
namespace sign {
inline constexpr Signs point = 1;          // 1.5
inline constexpr Signs comma = 2;          // 1,5
inline constexpr Signs point_or_date = 4;  // 18.30, which speaks only for its own column.
inline constexpr Signs whole = 8;
inline constexpr Signs word = 16;
inline constexpr Signs either_point = 32;  // 1.234
inline constexpr Signs either_comma = 64;  // 1,234
}  // namespace sign

struct FileSigns {
  char delimiter = ',';
  std::vector<Signs> columns = {};
  Signs of_other_files = 0;

  // `other` is from more rows of the same file.
  FileSigns& operator|=(const FileSigns& other);
  // The marks that its columns of numbers show.
  Signs shown() const;
};

enum class DecimalMark : std::uint8_t { point, comma, unknown, both };

// For each column.
std::vector<DecimalMark> decimal_marks(const FileSigns& signs);

// Whether the rows that gave `own` are read otherwise in the light of `all`.
bool changes_reading(const FileSigns& own, const FileSigns& all);

}  // namespace tessom
