#include "tessom/table/csv/csv_writer.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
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

// Writes a number that six decimals give exactly, far faster than a search for its fewest digits.
// Returns the end of the text, or null for any other number.
char* write_short_decimal(double value, char* next) {
  const double size = std::abs(value);
  if (size >= 1e9 || (size < 1e-4 && size != 0)) return nullptr;
  const auto millionths = static_cast<std::int64_t>(size * 1e6 + 0.5);  // NOLINT(*-roundings)
  if (static_cast<double>(millionths) / 1e6 != size) return nullptr;
  if (value < 0) *next++ = '-';
  next = fmt::format_to(next, FMT_COMPILE("{}"), static_cast<int>(millionths / 1'000'000));
  const auto decimals = static_cast<int>(millionths % 1'000'000);
  if (decimals == 0) return next;
  char* end = fmt::format_to(next, FMT_COMPILE("{}"), 1'000'000 + decimals);
  *next = '.';  // In place of the 1 that kept the leading zeros.
  while (end[-1] == '0') --end;
  return end;
}

}  // namespace

void CsvWriter::write_rows(Output& output, std::size_t rows, std::size_t row_bytes,
                           std::size_t threads, const RunWriter& write) {
  constexpr std::size_t run_bytes = std::size_t{1} << 18U;
  const std::size_t run_rows = divide_up(run_bytes, std::max<std::size_t>(row_bytes, 1));
  const std::size_t workers = std::min<std::size_t>(threads == 0 ? usable_cores() : threads, 16);
  const PoolScope helpers;
  std::vector<std::string> texts(4 * workers);
  for (std::size_t start = 0; start < rows; start += texts.size() * run_rows) {
    const std::size_t count = std::min(rows - start, texts.size() * run_rows);
    parallel_for(count, run_rows, workers, [&](std::size_t first, std::size_t last) {
      CsvWriter csv;
      csv.text_ = std::move(texts[first / run_rows]);  // For its memory.
      write(start + first, start + last, csv);
      texts[first / run_rows] = std::move(csv.text_);
    });
    for (std::string& text : texts) {
      output.write(text);
      text.clear();
    }
  }
}

void CsvWriter::start_field() {
  if (std::exchange(is_started_, true)) text_ += ',';
}

void CsvWriter::text(std::string_view value) {
  start_field();
  // Some spreadsheets also split at semicolons and tabs.
  const bool needs_quotes = std::ranges::any_of(value, [](char c) {
    return c == ',' || c == ';' || c == '\t' || c == '"' || c == '\r' || c == '\n';
  });
  if (needs_quotes) text_ += '"';
  if (is_formula(value)) text_ += '\'';
  if (!needs_quotes) {
    text_ += value;
    return;
  }
  for (const char c : value) text_.append(c == '"' ? 2 : 1, c);
  text_ += '"';
}

// The text is that of format_number(), which would parse a format and allocate a string.
void CsvWriter::number(double value) {
  start_field();
  if (std::isnan(value)) return;
  std::array<char, 32> digits = {};
  char* end = write_short_decimal(value, digits.data());
  if (end == nullptr) end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), value);
  text_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

std::string CsvWriter::text_of_numbers(std::span<const double> values) {
  CsvWriter csv;
  for (const double value : values) csv.number(value);
  return std::move(csv.text_);
}

void CsvWriter::numbers(const SharedCells& cells) {
  start_field();
  text_ += cells.as_csv;
}

void CsvWriter::end_row() {
  text_ += '\n';
  is_started_ = false;
  if (!output_) return;
  output_->write(text_);
  text_.clear();
}

}  // namespace tessom
