#include "tessom/table/arrays.h"

#include <algorithm>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/table/column_stats.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

template <class Item>
void widen_rows(const Item* first, const NumberArray& array, std::ptrdiff_t rows, double* values,
                std::ptrdiff_t width) {
  const auto columns = static_cast<std::ptrdiff_t>(array.columns);
  // Each layout is read in its own order, so that the loop vectorises.
  if (array.column_step == 1 && array.row_step == columns && width == columns) {
    std::transform(first, first + rows * columns, values,
                   [](Item item) { return static_cast<double>(item); });
    return;
  }
  const bool by_row = std::abs(array.column_step) < std::abs(array.row_step) && columns > 1;
  const auto [outer, inner] = by_row ? std::pair(rows, columns) : std::pair(columns, rows);
  for (std::ptrdiff_t i = 0; i < outer; ++i) {
    const Item* const items = first + i * (by_row ? array.row_step : array.column_step);
    double* const to = values + i * (by_row ? width : 1);
    const std::ptrdiff_t from_step = by_row ? array.column_step : array.row_step;
    const std::ptrdiff_t to_step = by_row ? 1 : width;
    for (std::ptrdiff_t j = 0; j < inner; ++j) {
      to[j * to_step] = static_cast<double>(items[j * from_step]);
    }
  }
}

class BorrowedNumbers final : public Numbers {
 public:
  std::size_t width() const override { return width_; }

  void read(std::size_t first_row, std::span<double> values) const override {
    const auto rows = static_cast<std::ptrdiff_t>(values.size() / std::max<std::size_t>(width_, 1));
    double* next = values.data();
    for (const NumberArray& array : arrays_) {
      const std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(first_row) * array.row_step;
      std::visit(
          [&](const auto* first) {
            widen_rows(first + offset, array, rows, next, static_cast<std::ptrdiff_t>(width_));
          },
          array.first);
      next += array.columns;
    }
  }

  void add(NumberArray array, std::vector<Column>& columns) {
    if (array.columns > most_columns - std::min(columns.size(), most_columns)) {
      fail("the limit is {} columns", most_columns);
    }
    columns.resize(columns.size() + array.columns);
    for (Column& column : std::span(columns).last(array.columns)) {
      column.kind = array.kind;
      column.slot = width_++;
    }
    arrays_.push_back(std::move(array));
  }

 private:
  std::vector<NumberArray> arrays_;
  std::size_t width_ = 0;
};

Column column_of_text(TextArray text, std::size_t rows) {
  if (text.cells.size() != rows) fail("a column has {} cells, and not {}", text.cells.size(), rows);
  Column column = {.name = {}, .kind = text.kind};
  for (std::size_t row = 0; row < rows; ++row) column.missing += text.cells[row].empty() ? 1 : 0;
  if (column.missing == rows) column.kind = ColumnKind::empty;
  column.text = std::move(text.cells);
  return column;
}

void name_columns(std::vector<std::string> names, std::vector<Column>& columns) {
  if (!names.empty() && names.size() != columns.size()) {
    fail("there are {} names for {} columns", names.size(), columns.size());
  }
  names = made_unique(std::move(names));
  for (std::size_t k = 0; k < columns.size(); ++k) {
    columns[k].name = names.empty() ? numbered_name(k) : std::move(names[k]);
  }
}

}  // namespace

Table table_of(Arrays arrays) {
  if (arrays.rows == 0 || (arrays.parts.empty() && !arrays.weights)) {
    fail("{} is empty", arrays.source);
  }
  const auto numbers = std::make_shared<BorrowedNumbers>();
  Table table = {.source = std::move(arrays.source),
                 .rows = arrays.rows,
                 .numbers = numbers,
                 .has_names = !arrays.names.empty()};
  for (auto& part : arrays.parts) {
    if (auto* const array = std::get_if<NumberArray>(&part)) {
      numbers->add(std::move(*array), table.columns);
    } else {
      table.columns.push_back(column_of_text(std::move(std::get<TextArray>(part)), table.rows));
    }
  }
  name_columns(std::move(arrays.names), table.columns);
  if (arrays.weights) {
    if (arrays.weights->columns != 1) fail("the weights must be one column");
    numbers->add(std::move(*arrays.weights), table.columns);
    table.columns.back().name = weights_of_arrays;
    table.columns.back().role = Role::weight;
  }
  add_column_stats(table, arrays.find_ids, arrays.threads);
  return table;
}

}  // namespace tessom
