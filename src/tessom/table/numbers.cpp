#include "tessom/table/numbers.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace tessom {
namespace {

static_assert(
    std::numeric_limits<float>::is_iec559);  // A number that is too large becomes infinite.

std::optional<std::vector<float>> exact_floats(std::span<const double> values) {
  std::vector<float> floats(values.size());
  std::uint64_t lost = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    floats[i] = static_cast<float>(values[i]);
    lost |=
        std::bit_cast<std::uint64_t>(double{floats[i]}) ^ std::bit_cast<std::uint64_t>(values[i]);
  }
  return lost == 0 ? std::optional(std::move(floats)) : std::nullopt;
}

}  // namespace

void StoredNumbers::append(std::span<const double> rows) {
  constexpr std::size_t most_in_memory = std::size_t{1} << 21U;
  const std::size_t most = std::min(most_in_memory, memory_ / sizeof(double));
  if (!overflow_ && in_memory_.size() + rows.size() <= most) {
    in_memory_.insert(in_memory_.end(), rows.begin(), rows.end());
    return;
  }
  if (!overflow_) overflow_ = File::scratch();
  if (takes_floats_) {
    const std::optional<std::vector<float>> floats = exact_floats(rows);
    takes_floats_ = floats.has_value();
    if (floats) {
      overflow_->append(std::as_bytes(std::span(*floats)));
      floats_ += floats->size();
      return;
    }
  }
  overflow_->append(std::as_bytes(rows));
}

void StoredNumbers::read(std::size_t first_row, std::span<double> values) const {
  std::size_t first = first_row * width_;
  // Takes the values that lie in the next `size` numbers, and returns where they start in those.
  const auto take = [&](std::size_t size) {
    const std::size_t start = std::min(first, size);
    const std::span<double> part = values.first(std::min(size - start, values.size()));
    first -= start;
    values = values.subspan(part.size());
    return std::pair(start, part);
  };
  const auto [held_start, held] = take(in_memory_.size());
  std::copy_n(in_memory_.data() + held_start, held.size(), held.begin());
  if (const auto [start, part] = take(floats_); !part.empty()) {
    std::vector<float> floats(part.size());
    overflow_.value().read(start * sizeof(float), std::as_writable_bytes(std::span(floats)));
    std::ranges::copy(floats, part.begin());
  }
  if (values.empty()) return;
  overflow_.value().read(floats_ * sizeof(float) + first * sizeof(double),
                         std::as_writable_bytes(values));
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
