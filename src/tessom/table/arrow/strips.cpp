#include "tessom/table/arrow/strips.h"

#include <algorithm>

#include "tessom/core/parallel.h"

namespace tessom {
namespace {

template <class Number>
void spread_rows(const std::byte* bytes, std::size_t rows, std::size_t width, double* values,
                 std::size_t step) {
  const auto* numbers = reinterpret_cast<const Number*>(bytes);
  for (std::size_t row = 0; row < rows; ++row, numbers += width, values += step) {
    for (std::size_t k = 0; k < width; ++k) values[k] = numbers[k];
  }
}

}  // namespace

StripNumbers::StripNumbers(std::size_t rows, std::vector<ColumnStrip> strips, std::size_t memory)
    : strips_(std::move(strips)) {
  for (const ColumnStrip& strip : strips_) {
    const std::size_t doubles = divide_up(rows * strip.row_bytes(), sizeof(double));
    starts_.push_back(starts_.back() + doubles * sizeof(double));
    width_ += strip.width;
  }
  if (starts_.back() <= memory) {
    held_ = Matrix<std::byte>::unfilled(starts_.back(), 1);
  } else {
    file_ = File::scratch();
  }
}

void StripNumbers::write(std::size_t strip, std::size_t first_row, std::size_t rows,
                         const std::function<void(std::span<std::byte>)>& fill) {
  const std::size_t row_bytes = strips_[strip].row_bytes();
  const std::uint64_t offset = starts_[strip] + first_row * row_bytes;
  if (!file_) return fill(held_.values().subspan(offset, rows * row_bytes));
  auto buffer = Matrix<std::byte>::unfilled(rows, row_bytes);
  fill(buffer.values());
  file_->write(offset, buffer.values());
}

void StripNumbers::read(std::size_t first_row, std::span<double> values) const {
  const std::size_t rows = values.size() / std::max<std::size_t>(width_, 1);
  Matrix<std::byte> buffer;
  for (std::size_t i = 0, slot = 0; i < strips_.size() && rows > 0; slot += strips_[i++].width) {
    const ColumnStrip& strip = strips_[i];
    const std::uint64_t offset = starts_[i] + first_row * strip.row_bytes();
    if (file_) {
      if (buffer.columns() != strip.row_bytes()) {
        buffer = Matrix<std::byte>::unfilled(rows, strip.row_bytes());
      }
      file_->read(offset, buffer.values());
    }
    const std::byte* const bytes = file_ ? buffer.values().data() : &held_.values()[offset];
    const auto spread = strip.has_floats ? spread_rows<float> : spread_rows<double>;
    spread(bytes, rows, strip.width, &values[slot], width_);
  }
}

}  // namespace tessom
