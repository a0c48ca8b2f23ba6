#include "tessom/table/with_columns.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/sparse.h"

namespace tessom {
namespace {

class NumbersSideBySide final : public DerivedNumbers {
 public:
  explicit NumbersSideBySide(std::vector<std::shared_ptr<const Numbers>> parts)
      : parts_(std::move(parts)) {}

  std::size_t width() const override { return parts_[0]->width() + parts_[1]->width(); }

  void read_by(Read way, std::size_t first_row, std::span<double> values) const override {
    const std::size_t step = width();
    for (std::size_t before = 0; const auto& part : parts_) {
      Matrix<double> own(values.size() / step, part->width());
      if (own.columns() > 0) (*part.*way)(first_row, own.values());
      for (std::size_t row = 0; row < own.rows(); ++row) {
        std::ranges::copy(own.row(row), &values[row * step + before]);
      }
      before += part->width();
    }
  }

 private:
  std::vector<std::shared_ptr<const Numbers>> parts_;
};

std::shared_ptr<const Numbers> sparse_beside(const SparseNumbers& sparse, const Numbers& more) {
  auto both = std::make_shared<SparseNumbers>(sparse);
  both->others = Matrix<double>(sparse.rows.rows(), sparse.others.columns() + more.width());
  for_each_row(more, 0, sparse.rows.rows(), [&](std::size_t row, std::span<const double> own) {
    std::ranges::copy(own,
                      std::ranges::copy(sparse.others.row(row), both->others.row(row).begin()).out);
  });
  return both;
}

}  // namespace

Table only_columns(const Table& table, const std::vector<const Column*>& columns) {
  Table few = {
      .source = table.source, .rows = table.rows, .lines = table.lines, .origin = table.origin};
  Matrix<double> values(table.rows, columns.size());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    Column& column = few.columns.emplace_back(*columns[k]);
    if (!column.slot) continue;
    // A column with a problem may still serve as text.
    Column plain = {.name = column.name, .kind = ColumnKind::number, .slot = column.slot};
    for (std::size_t row = 0; const double value : numbers_of(table, plain)) {
      values(row++, k) = value;
    }
    column.slot = k;
  }
  const auto numbers = std::make_shared<StoredNumbers>(columns.size());
  numbers->append(values.values());
  few.numbers = numbers;
  return few;
}

Table with_columns(Table table, const Table& more) {
  if (more.rows != table.rows) {
    fail("{} has {}, but {} has {}", table.source, counted(table.rows, "row"), more.source,
         more.rows);
  }
  for (Column column : more.columns) {
    if (column.slot) *column.slot += table.numbers->width();
    table.columns.push_back(std::move(column));
  }
  if (more.numbers->width() == 0) return table;
  const SparseNumbers* const sparse = table.numbers->sparse();
  table.numbers =
      sparse != nullptr
          ? sparse_beside(*sparse, *more.numbers)
          : std::make_shared<NumbersSideBySide>(std::vector{table.numbers, more.numbers});
  return table;
}

}  // namespace tessom
