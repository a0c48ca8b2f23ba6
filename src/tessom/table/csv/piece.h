// Turns some lines of a file into rows. Pieces are read side by side and then joined in order.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "tessom/table/cell.h"
#include "tessom/table/csv/layout.h"

namespace tessom {

// How many of a column's cells there are of each spelling.
struct CellTypeCounts {
  std::array<std::size_t, spellings> counts = {};

  std::size_t& operator[](Spelling spelling) { return counts[static_cast<std::size_t>(spelling)]; }
  std::size_t operator[](Spelling spelling) const {
    return counts[static_cast<std::size_t>(spelling)];
  }
  std::size_t numbers() const;
};

// What is kept of a column.
struct Plan {
  std::optional<Decimal> numbers = {};
  bool text = false;
};

// The words and the numbers that the user says are missing values.
class Sentinels {
 public:
  explicit Sentinels(const std::vector<std::string>& spelled);

  bool empty() const { return words_.empty() && numbers_.empty(); }
  bool match(std::string_view text, const Cell& cell, Decimal decimal) const;

 private:
  std::vector<std::string> words_;
  std::vector<double> numbers_;
};

// Lines of one kind: how many, and the first.
struct LineCount {
  std::size_t count = 0;
  std::size_t first = 0;

  void add(const LineCount& later) {
    if (count == 0) first = later.first;
    count += later.count;
  }
};

// All but the numbers of some rows.
struct Rows {
  std::size_t count = 0;
  std::vector<CellTypeCounts> cell_types;
  std::vector<Texts> text;  // For each column whose text is kept.
  std::vector<LineRun> lines;
  LineCount short_rows;
  std::size_t fewest_fields = std::numeric_limits<std::size_t>::max();
  LineCount skipped;  // Comments, and the header again.

  explicit Rows(const std::vector<Plan>& plans);
  void add_line(std::size_t row, std::size_t line);
  void append(const Rows& later);
};

struct Piece {
  Rows rows;
  std::vector<double> numbers;
  Lines doubtful;    // After the last sure row, and not read: perhaps a footer.
  Lines unfinished;  // A record whose quote is still open.
};

struct PieceReader {
  const Layout& layout;
  const std::vector<Plan>& plans;
  Sentinels sentinels;

  Piece read(Lines lines) const;

  // For lines that are known to be above the footer.
  Piece read_all(Lines lines) const;
};

}  // namespace tessom
