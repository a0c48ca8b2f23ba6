// Writes rows of typed columns as CSV, as a workbook or as Parquet. In each, text stays text.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/core/output.h"
#include "tessom/table/cell_type.h"
#include "tessom/table/table.h"

namespace tessom {

// Numbers that many rows share. CSV spells them only once.
struct SharedCells {
  explicit SharedCells(std::vector<double> cells);

  std::vector<double> values;
  std::string as_csv;
};

// Takes the cells of each row in turn. NaN and empty text are missing values.
class RowWriter {
 public:
  virtual ~RowWriter() = default;

  // In a column of any type, as that type is spelled.
  virtual void text(std::string_view value) = 0;
  virtual void number(double value) = 0;
  virtual void numbers(const SharedCells& cells);
  virtual void end_row() = 0;
};

using RunWriter = std::function<void(std::size_t first, std::size_t last, RowWriter& row)>;

class TableWriter {
 public:
  virtual ~TableWriter() = default;

  // Calls `write` for runs of these further rows, perhaps on several threads at once, and keeps
  // their order. A row takes about `row_bytes`.
  virtual void write(std::size_t rows, std::size_t row_bytes, std::size_t threads,
                     const RunWriter& write) = 0;
  // The output is then ready to be committed.
  virtual void finish() {}
};

struct TableToWrite {
  std::vector<Heading> headings;
  std::size_t rows = 0;  // In all.
  FileKind kind = FileKind::results;
};

// Whether the extension is that of a workbook or of Parquet.
bool is_typed_format(std::string_view extension);

// Throws unless so many rows can be written in the extension's format, so that a job can fail
// early.
void require_writable(std::string_view extension, std::size_t rows);

// The extension chooses the format, and any that is not typed gives CSV. It borrows the output.
std::unique_ptr<TableWriter> table_writer(std::string_view extension, const TableToWrite& table,
                                          Output& output);

// The narrowest type that loses nothing of the column's cells: 7 is a whole number, and 007 is
// text. 1.10 is a number as data, but text as an id or a label.
CellType cell_type_of(const Column& column, Role role);

}  // namespace tessom
