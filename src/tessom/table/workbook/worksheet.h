// The cells of one sheet. They become a table by way of the CSV that a spreadsheet would save, so
// the header, the footer and the types are found as in any other file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/table/read.h"

namespace tessom {

inline constexpr std::size_t most_sheet_columns = 16'384;
inline constexpr std::size_t most_sheet_rows = std::size_t{1} << 24U;  // As LibreOffice allows.
inline constexpr std::size_t bytes_of_cell = 12;  // What is kept of it besides its text.

enum class CellKind : std::uint8_t { text, number, date, timestamp, error, uncalculated };

struct CellPlace {
  std::size_t row = 0;  // Both count from 0.
  std::size_t column = 0;

  auto operator<=>(const CellPlace&) const = default;  // NOLINT(modernize-use-nullptr)
};

// What is left of the bytes that a workbook may unpack to. Shared and repeated cells count each
// time, and so do the blanks between cells.
class UnpackLimit {
 public:
  explicit UnpackLimit(std::uint64_t file_bytes);

  UnpackLimit renewed() const {
    UnpackLimit fresh = *this;
    fresh.taken_ = 0;
    return fresh;
  }

  void require_room(std::uint64_t bytes) const;
  void take(std::uint64_t bytes) {
    if (bytes > most_ - taken_) require_room(bytes);
    taken_ += bytes;
  }

 private:
  std::uint64_t most_;
  std::uint64_t taken_ = 0;
};

class Worksheet {
 public:
  Worksheet(std::string name, UnpackLimit& limit) : name_(std::move(name)), limit_(&limit) {}

  const std::string& name() const { return name_; }
  UnpackLimit& limit() const { return *limit_; }
  bool is_empty() const { return columns_.empty(); }

  // How much of a table it holds. A number counts as 1, a word beside another cell as a tenth, and
  // a line of prose as next to nothing.
  double weight() const { return weight_; }

  // Cells come row by row. A timestamp is in ISO 8601, and becomes a date if it is at midnight.
  void add(CellPlace place, CellKind kind, std::string_view text);
  // The cell is merged with those below it.
  void merge_down(CellPlace place, std::size_t last_row);

  Table table(const std::string& source, ReadOptions options) const;

 private:
  struct Header {
    std::uint32_t row;
    std::uint32_t size;
    std::uint16_t column;
    CellKind kind;
  };

  struct ColumnFacts {
    bool is_used = false;
    bool has_number = false;
    bool has_text_percent = false;
    bool has_fraction = false;
    bool has_time_of_day = false;
  };

  struct Merge {
    CellPlace place;
    std::size_t last_row;
  };

  struct Gaps {
    std::size_t count = 0;
    std::string first;
  };

  void keep(CellPlace place, CellKind kind, std::string_view text);
  void for_each_cell(const std::function<void(const Header&, std::string_view)>& visit) const;
  void spell(const Header& cell, std::string_view text, bool has_decimal_comma,
             std::string& field) const;
  File as_csv(const ReadOptions& options, std::size_t first_filled_row) const;
  void refuse_mixed_percents(const File& csv, const ReadOptions& options, Table& table) const;
  void add_notes(Table& table) const;

  std::string name_;
  UnpackLimit* limit_;
  std::string cells_;  // Each is a Header and its text. Earlier ones are on the scratch file,
  std::optional<File> spilled_;
  std::vector<std::size_t> spilled_sizes_;  // in pieces of these sizes.
  std::optional<CellPlace> last_;
  std::vector<ColumnFacts> columns_;
  std::vector<Merge> merges_;
  Gaps errors_;
  Gaps uncalculated_;
  double weight_ = 0;
  bool has_line_breaks_ = false;
};

// "AB", for column 27.
std::string column_letters(std::size_t column);

// Adds to a cell's text, within the limit for a field.
void extend_cell(std::string& cell, std::string_view more);

}  // namespace tessom
