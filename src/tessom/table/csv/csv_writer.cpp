#include "tessom/table/csv/csv_writer.h"

#include <cmath>
#include <utility>

#include "tessom/core/text.h"
#include "tessom/table/cell.h"

namespace tessom {
namespace {

bool is_formula(std::string_view text) {
  if (text.empty() || std::string_view("=+-@\t\r").find(text[0]) == std::string_view::npos) {
    return false;
  }
  const Cell cell = read_cell(text);
  return cell.spelling == Spelling::word || std::isinf(cell.with_decimal_point);
}

}  // namespace

void CsvWriter::start_field() {
  if (std::exchange(is_started_, true)) row_ += ',';
}

void CsvWriter::text(std::string_view value) {
  start_field();
  const std::string safe = (is_formula(value) ? "'" : "") + std::string(value);
  // Some spreadsheets also split at semicolons and tabs.
  if (safe.find_first_of(",;\t\"\r\n") == std::string::npos) {
    row_ += safe;
    return;
  }
  row_ += '"';
  for (const char c : safe) row_.append(c == '"' ? 2 : 1, c);
  row_ += '"';
}

void CsvWriter::number(double value) {
  start_field();
  if (!std::isnan(value)) row_ += format_number(value);
}

void CsvWriter::end_row() {
  row_ += '\n';
  output_->write(row_);
  row_.clear();
  is_started_ = false;
}

}  // namespace tessom
