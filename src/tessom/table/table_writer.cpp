#include "tessom/table/table_writer.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "tessom/core/fail.h"
#include "tessom/core/progress.h"
#include "tessom/core/text.h"
#include "tessom/table/arrow/arrow_module.h"
#include "tessom/table/csv/csv_writer.h"
#include "tessom/table/formats/iso_time.h"
#include "tessom/table/typed_writer.h"
#include "tessom/table/workbook/zipped_xml.h"

namespace tessom {
namespace {

class CsvTableWriter final : public TableWriter {
 public:
  CsvTableWriter(const TableToWrite& table, Output& output) : output_(&output) {
    CsvWriter csv(output);
    for (const Heading& heading : table.headings) csv.text(heading.name);
    csv.end_row();
  }

  void write(std::size_t rows, std::size_t row_bytes, std::size_t threads,
             const RunWriter& write) override {
    CsvWriter::write_rows(*output_, rows, row_bytes, threads, write);
  }

 private:
  Output* output_;
};

// Only if the text is the number's plainest spelling.
std::optional<std::int64_t> plain_whole(std::string_view text) {
  std::int64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::to_string(value) == text ? std::optional(value) : std::nullopt;
}

// Whether each cell passes or is missing.
template <class Test>
bool all_cells(const Texts& cells, const Test& passes) {
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!passes(cells[row]) && read_cell(cells[row]).spelling > Spelling::missing_word) {
      return false;
    }
  }
  return true;
}

// 1.50 is a number, but 007 and 1,5 are not.
bool is_plain_real(std::string_view text) {
  const Spelling spelling = read_cell(text).spelling;
  return spelling != Spelling::code && spelling != Spelling::padded &&
         spelling != Spelling::either_point && parse_number(text).has_value();
}

// As a number, 1.10 would be the same id as 1.1, and 10E1 as 100.
bool keeps_spelling(std::string_view text) {
  return is_plain_real(text) && format_number(parse_number(text).value_or(0)) == text;
}

std::optional<std::int64_t> parse_instant(std::string_view text) {
  if (!text.ends_with(in_utc)) return std::nullopt;
  return parse_timestamp(text.substr(0, text.size() - in_utc.size()));
}

}  // namespace

SharedCells::SharedCells(std::vector<double> cells)
    : values(std::move(cells)), as_csv(CsvWriter::text_of_numbers(values)) {}

void RowWriter::numbers(const SharedCells& cells) {
  for (const double value : cells.values) number(value);
}

void TypedWriter::write(std::size_t rows, std::size_t /*row_bytes*/, std::size_t /*threads*/,
                        const RunWriter& write) {
  const std::size_t run = rows_in_block(headings_.size());
  for (std::size_t first = 0; first < rows; first += run) {
    Interruption::check();
    write(first, std::min(first + run, rows), *this);
  }
}

void TypedWriter::text(std::string_view value) {
  const CellType type = type_of(column_);
  if (type == CellType::real) return number(parse_number(value).value_or(missing_value));
  std::optional<std::int64_t> whole;
  if (type == CellType::whole) whole = value == "-0" ? 0 : plain_whole(value);
  if (type == CellType::boolean) whole = read_truth(value);
  if (type == CellType::date || type == CellType::timestamp) whole = parse_timestamp(value);
  if (type == CellType::instant) whole = parse_instant(value);
  if (whole) return put_whole(column_++, *whole);
  type == CellType::text && !value.empty() ? put_text(column_++, value) : put_missing(column_++);
}

void TypedWriter::number(double value) {
  const CellType type = type_of(column_);
  if (std::isnan(value)) return put_missing(column_++);
  if (type == CellType::real) return put_real(column_++, value);
  if (type == CellType::text) return put_text(column_++, format_number(value));
  put_whole(column_++, std::llround(value));
}

void TypedWriter::end_row() {
  column_ = 0;
  close_row();
}

void TypedWriter::finish() {
  constexpr std::size_t piece = std::size_t{1} << 20U;
  close_file();
  for (std::uint64_t offset = 0; offset < draft_.size(); offset += piece) {
    output_->write(draft_.read_up_to(offset, piece));
  }
}

bool is_typed_format(std::string_view extension) {
  return extension == ".xlsx" || extension == ".parquet";
}

void require_writable(std::string_view extension, std::size_t rows) {
  if (extension == ".parquet") arrow_module();
  if (extension != ".xlsx") return;
  require_room_in_sheet(rows, 0);
  zip_module();
}

std::unique_ptr<TableWriter> table_writer(std::string_view extension, const TableToWrite& table,
                                          Output& output) {
  if (extension == ".xlsx") return xlsx_writer(table, output);
  if (extension == ".parquet") return parquet_writer(table, output);
  return std::make_unique<CsvTableWriter>(table, output);
}

CellType cell_type_of(const Column& column, Role role) {
  const Texts& cells = column.text;
  if (column.kind == ColumnKind::boolean) return CellType::boolean;
  if (column.kind == ColumnKind::text || !column.problem.empty()) return CellType::text;
  if (cells.empty()) {
    const bool is_whole =
        column.whole && std::max(-column.whole->least, column.whole->greatest) < 1e15;
    return is_whole || column.kind == ColumnKind::date ? CellType::whole : CellType::real;
  }
  if (all_cells(cells, plain_whole)) return CellType::whole;
  if (column.kind != ColumnKind::date) {
    const auto is_number = role == Role::data ? is_plain_real : keeps_spelling;
    return all_cells(cells, is_number) ? CellType::real : CellType::text;
  }
  if (all_cells(cells, parse_instant)) return CellType::instant;
  if (!all_cells(cells, parse_timestamp)) return CellType::text;
  const auto is_day = [](std::string_view cell) { return cell.size() == 10; };
  return all_cells(cells, is_day) ? CellType::date : CellType::timestamp;
}

}  // namespace tessom
