// Typed columns, as read from a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/core/samples.h"
#include "tessom/table/cell.h"
#include "tessom/table/channel.h"
#include "tessom/table/decimal_mark.h"
#include "tessom/table/numbers.h"
#include "tessom/table/texts.h"

namespace tessom {

inline constexpr std::size_t most_columns = 250'000;

enum class ColumnKind : std::uint8_t { number, text, date, empty, boolean };
TESSOM_NAMES(ColumnKind, "number", "text", "date", "empty", "boolean")

// What a column is for, by the file's own word or by the column's name and numbers.
enum class Role : std::uint8_t { data, id, label, weight };

// Of a column that could be an id.
struct WholeNumbers {
  double first = 0;
  double last = 0;
  bool rises = true;
  bool counts = false;  // Up by one in each row, though it may start again in each file.
  bool never_falls = true;
  double least = 0;
  double greatest = 0;
  std::optional<std::uint64_t> hash = {};  // Of the values in any order, unless some is repeated.

  // `later` is of the rows that follow.
  void append(const WholeNumbers& later);
};

struct Column {
  std::string name;
  ColumnKind kind = ColumnKind::empty;
  Role role = Role::data;
  std::size_t missing = 0;
  double mean = missing_value;

  // Why the column cannot be used as numbers. It is an error only if it is so used.
  std::string problem = {};

  std::optional<std::size_t> slot = {};  // Its place in a row of the table's numbers.
  Texts text = {};                       // Each cell as spelled, where that was kept.
  std::optional<WholeNumbers> whole = {};
  Months months = {};
  std::string unit = {};         // That its numbers end in.
  std::size_t like_numbers = 0;  // About how many cells of text start with a number.
  bool is_role_guessed = false;
  bool is_key = false;                  // Of an ESOM file.
  std::optional<Channel> channel = {};  // Of an FCS file.

  // What a part of the rows keeps of it: all but its cells and their counts.
  Column without_cells() const;

  bool is_numeric() const { return kind == ColumnKind::number || kind == ColumnKind::empty; }
};

// Something that the reader decided, such as {"delimiter", "semicolon"}.
struct Guess {
  std::string subject;
  std::string value;
};

// From `row` on, each row is on the line after the one before. Line 0: they were not noted.
struct LineRun {
  std::size_t row;
  std::size_t line;
};

// The rows that one of a table's files gave.
struct FileRun {
  std::string path;
  std::size_t rows;
};

struct Fields;

struct Table {
  std::string source;
  std::size_t rows = 0;
  std::vector<Column> columns = {};
  std::shared_ptr<const Numbers> numbers = {};
  bool has_names = true;                      // Otherwise they are x0, x1, ...
  std::shared_ptr<const Fields> fields = {};  // Set if the columns are the cells of grids.
  std::vector<Guess> guesses = {};
  std::vector<std::string> notes = {};  // What a user may not expect.
  std::vector<LineRun> lines = {};
  std::vector<std::string> format_words = {};  // The first line of a SOM_PAK or ESOM header.

  bool has_guessed_roles = false;  // Otherwise its format gives them, or it is an array.
  FileSigns signs = {};            // Of its decimal marks, if it is from one text file.
  // Where a row is, if the rows are from other tables.
  std::function<std::string(std::size_t row)> origin = {};
  std::vector<FileRun> files = {};  // In order, if it is from read_tables().

  bool is_sparse() const { return numbers && numbers->sparse() != nullptr; }
};

// "data.csv, line 7 (row 6), column 'mass'", for messages.
std::string place_of(const Table& table, std::size_t row, const Column& column);
std::string place_of(const Table& table, std::size_t row);

// The column's numbers, with 1 for true. Throws if it has a problem or holds text.
std::vector<double> numbers_of(const Table& table, const Column& column);
void require_numbers(const Table& table, const Column& column);

// Each cell as spelled or, where that was not kept, its number in the fewest digits.
Texts text_of(const Table& table, const Column& column);

}  // namespace tessom
