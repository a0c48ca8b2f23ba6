#include "tessom/table/subset.h"

#include <algorithm>
#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/table/sparse.h"

namespace tessom {
namespace {

class ChosenRows final : public DerivedNumbers {
 public:
  ChosenRows(std::shared_ptr<const Numbers> all, std::vector<std::size_t> rows)
      : all_(std::move(all)), rows_(std::move(rows)) {}

  std::size_t width() const override { return all_->width(); }

  void read_by(Read way, std::size_t first_row, std::span<double> values) const override {
    const std::size_t length = width();
    for (std::size_t row = first_row; !values.empty();) {
      std::size_t run = 1;
      while (run * length < values.size() && rows_[row + run] == rows_[row] + run) ++run;
      (*all_.*way)(rows_[row], values.first(run * length));
      values = values.subspan(run * length);
      row += run;
    }
  }

 private:
  std::shared_ptr<const Numbers> all_;
  std::vector<std::size_t> rows_;
};

class LaterRows final : public DerivedNumbers {
 public:
  LaterRows(std::shared_ptr<const Numbers> all, std::size_t first)
      : all_(std::move(all)), first_(first) {}

  std::size_t width() const override { return all_->width(); }

  void read_by(Read way, std::size_t first_row, std::span<double> values) const override {
    (*all_.*way)(first_ + first_row, values);
  }

 private:
  std::shared_ptr<const Numbers> all_;
  std::size_t first_;
};

}  // namespace

Table subset(const Table& table, std::vector<std::size_t> rows) {
  if (!rows.empty() && std::ranges::max(rows) >= table.rows) {
    fail("{} has {} rows, so none is numbered {}", table.source, table.rows,
         std::ranges::max(rows));
  }
  Table part = {.source = "a part of " + table.source,
                .rows = rows.size(),
                .has_names = table.has_names,
                .fields = table.fields};
  for (const Column& column : table.columns) {
    // Counting a numeric column's missing values would take a pass over the numbers, which nothing
    // needs.
    Column& kept = part.columns.emplace_back(column.without_cells());
    if (column.text.empty()) continue;
    for (const std::size_t row : rows) {
      kept.text.push_back(column.text[row]);
      if (column.text[row].empty()) ++kept.missing;
    }
  }
  if (table.is_sparse()) {
    part.numbers = rows_at(*table.numbers->sparse(), rows);
  } else {
    part.numbers = std::make_shared<ChosenRows>(table.numbers, std::move(rows));
  }
  return part;
}

std::shared_ptr<const Numbers> numbers_at(std::shared_ptr<const Numbers> all,
                                          std::vector<std::size_t> rows) {
  return std::make_shared<ChosenRows>(std::move(all), std::move(rows));
}

std::shared_ptr<const Numbers> numbers_from(std::shared_ptr<const Numbers> all,
                                            std::size_t first_row) {
  return std::make_shared<LaterRows>(std::move(all), first_row);
}

Table slice(const Table& table, std::size_t first_row, std::size_t rows,
            const std::vector<std::string>& without_text) {
  Table part = {.source = table.source,
                .rows = rows,
                .numbers = numbers_from(table.numbers, first_row),
                .has_names = table.has_names,
                .fields = table.fields};
  if (table.is_sparse()) {
    std::vector<std::size_t> run(rows);
    std::iota(run.begin(), run.end(), first_row);
    part.numbers = rows_at(*table.numbers->sparse(), run);
  }
  part.origin = [&table, first_row](std::size_t row) { return place_of(table, first_row + row); };
  for (const Column& column : table.columns) {
    Column& kept = part.columns.emplace_back(column.without_cells());
    if (column.text.empty() || std::ranges::count(without_text, column.name) > 0) continue;
    for (std::size_t row = 0; row < rows; ++row) kept.text.push_back(column.text[first_row + row]);
  }
  return part;
}

}  // namespace tessom
