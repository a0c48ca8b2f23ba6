#include "tessom/table/table.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/sparse.h"

namespace tessom {
namespace {

std::vector<double> stored_numbers(const Table& table, const Column& column) {
  if (column.slot && table.is_sparse()) return table.numbers->sparse()->column(*column.slot);
  std::vector<double> values(table.rows, missing_value);
  if (column.slot) {
    for_each_row(*table.numbers, 0, table.rows, [&](std::size_t row, std::span<const double> all) {
      values[row] = all[*column.slot];
    });
  } else if (column.kind == ColumnKind::boolean) {
    for (std::size_t row = 0; row < table.rows; ++row) {
      if (const auto truth = read_truth(column.text[row])) values[row] = *truth ? 1 : 0;
    }
  }
  return values;
}

}  // namespace

void WholeNumbers::append(const WholeNumbers& later) {
  const bool starts_again = (later.first == 0 || later.first == 1) && last > 1;
  counts = counts && later.counts && (starts_again || later.first == last + 1);
  rises = rises && later.rises && later.first > last;
  never_falls = never_falls && later.never_falls && later.first >= last;
  last = later.last;
  least = std::min(least, later.least);
  greatest = std::max(greatest, later.greatest);
  hash = hash && later.hash ? std::optional(*hash + *later.hash) : std::nullopt;
}

Column Column::without_cells() const {
  return {.name = name,
          .kind = kind,
          .role = role,
          .problem = problem,
          .slot = slot,
          .unit = unit,
          .is_role_guessed = is_role_guessed,
          .is_key = is_key,
          .channel = channel};
}

std::string place_of(const Table& table, std::size_t row) {
  if (table.origin) return table.origin(row);
  const auto next = std::ranges::upper_bound(table.lines, row, {}, &LineRun::row);
  if (next == table.lines.begin() || (next - 1)->line == 0) {
    return fmt::format("{}, row {}", table.source, row + 1);
  }
  const LineRun& run = *(next - 1);
  return fmt::format("{}, line {} (row {})", table.source, run.line + (row - run.row), row + 1);
}

std::string place_of(const Table& table, std::size_t row, const Column& column) {
  return fmt::format("{}, column {}", place_of(table, row), quote(column.name));
}

void require_numbers(const Table& table, const Column& column) {
  if (!column.problem.empty()) throw Error(column.problem);
  if (column.slot || column.kind == ColumnKind::empty || column.kind == ColumnKind::boolean) return;
  std::size_t row = 0;
  while (row + 1 < table.rows && read_cell(column.text[row]).spelling != Spelling::word) ++row;
  if (read_cell(column.text[row]).spelling != Spelling::word) {
    fail("{}, column {}: its type is text, and the map needs numbers", table.source,
         quote(column.name));
  }
  fail("{}: {} is not a number, and this column must hold numbers", place_of(table, row, column),
       quote(column.text[row]));
}

std::vector<double> numbers_of(const Table& table, const Column& column) {
  require_numbers(table, column);
  return stored_numbers(table, column);
}

Texts text_of(const Table& table, const Column& column) {
  if (!column.text.empty()) return column.text;
  Texts text;
  for (const double value : stored_numbers(table, column)) {
    if (std::isnan(value)) {
      text.push_back("");
    } else if (column.kind == ColumnKind::boolean) {
      text.push_back(value == 0 ? "False" : "True");
    } else {
      text.push_back(format_number(value));
    }
  }
  return text;
}

}  // namespace tessom
