#include "tessom/table/slice.h"

#include <algorithm>

namespace tessom {
namespace {

class LaterRows final : public Numbers {
 public:
  LaterRows(std::shared_ptr<const Numbers> all, std::size_t first)
      : all_(std::move(all)), first_(first) {}

  std::size_t width() const override { return all_->width(); }

  void read(std::size_t first_row, std::span<double> values) const override {
    all_->read(first_ + first_row, values);
  }

 private:
  std::shared_ptr<const Numbers> all_;
  std::size_t first_;
};

}  // namespace

std::shared_ptr<const Numbers> numbers_from(std::shared_ptr<const Numbers> all,
                                            std::size_t first_row) {
  return std::make_shared<LaterRows>(std::move(all), first_row);
}

Table slice(const Table& table, std::size_t first_row, std::size_t rows,
            const std::vector<std::string>& without_text) {
  Table part = {.source = table.source,
                .rows = rows,
                .numbers = numbers_from(table.numbers, first_row),
                .has_names = table.has_names};
  part.origin = [&table, first_row](std::size_t row) { return place_of(table, first_row + row); };
  for (const Column& column : table.columns) {
    Column& kept = part.columns.emplace_back(column.without_cells());
    if (column.text.empty() || std::ranges::count(without_text, column.name) > 0) continue;
    for (std::size_t row = 0; row < rows; ++row) kept.text.push_back(column.text[first_row + row]);
  }
  return part;
}

}  // namespace tessom
