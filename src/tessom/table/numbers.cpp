#include "tessom/table/numbers.h"

#include <algorithm>

namespace tessom {

void StoredNumbers::append(std::span<const double> rows) {
  constexpr std::size_t most_in_memory = std::size_t{1} << 21U;
  const std::size_t most = std::min(most_in_memory, memory_ / sizeof(double));
  if (!overflow_ && in_memory_.size() + rows.size() <= most) {
    in_memory_.insert(in_memory_.end(), rows.begin(), rows.end());
    return;
  }
  if (!overflow_) overflow_ = File::scratch();
  overflow_->append(std::as_bytes(rows));
}

void StoredNumbers::read(std::size_t first_row, std::span<double> values) const {
  const std::size_t first = first_row * width_;
  const auto held = std::span(in_memory_).subspan(std::min(first, in_memory_.size()));
  const std::size_t count = std::min(held.size(), values.size());
  std::copy_n(held.begin(), count, values.begin());
  if (count == values.size()) return;
  overflow_.value().read((first + count - in_memory_.size()) * sizeof(double),
                         std::as_writable_bytes(values.subspan(count)));
}

std::size_t rows_in_block(std::size_t width) {
  constexpr std::size_t numbers_in_block = std::size_t{1} << 13U;
  return std::max<std::size_t>(numbers_in_block / std::max<std::size_t>(width, 1), 16);
}

std::size_t rows_in_share(std::size_t rows, std::size_t width) {
  return std::max({rows / 16 + 1, 4 * rows_in_block(width), std::size_t{512}});
}

void for_each_row(const Numbers& numbers, std::size_t first, std::size_t last,
                  const std::function<void(std::size_t, std::span<const double>)>& visit) {
  const std::size_t width = numbers.width();
  std::vector<double> block;
  for (; first < last; first += rows_in_block(width)) {
    const std::size_t count = std::min(rows_in_block(width), last - first);
    block.resize(count * width);
    numbers.read(first, block);
    for (std::size_t i = 0; i < count; ++i) {
      visit(first + i, std::span(block).subspan(i * width, width));
    }
  }
}

}  // namespace tessom
