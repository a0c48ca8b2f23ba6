#include "tessom/table/with_columns.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

class NumbersSideBySide final : public Numbers {
 public:
  explicit NumbersSideBySide(std::vector<std::shared_ptr<const Numbers>> parts)
      : parts_(std::move(parts)) {}

  std::size_t width() const override { return parts_[0]->width() + parts_[1]->width(); }

  void read(std::size_t first_row, std::span<double> values) const override {
    const std::size_t step = width();
    for (std::size_t before = 0; const auto& part : parts_) {
      for_each_row(*part, first_row, first_row + values.size() / step,
                   [&](std::size_t row, std::span<const double> own) {
                     std::ranges::copy(own, &values[(row - first_row) * step + before]);
                   });
      before += part->width();
    }
  }

 private:
  std::vector<std::shared_ptr<const Numbers>> parts_;
};

}  // namespace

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
  table.numbers = std::make_shared<NumbersSideBySide>(std::vector{table.numbers, more.numbers});
  return table;
}

}  // namespace tessom
