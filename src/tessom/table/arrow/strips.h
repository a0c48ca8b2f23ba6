// Numbers that arrive a few columns at a time, as those of a Parquet file must if it is wide and
// memory is short. Each strip of columns is kept row by row, in memory or in a scratch file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/table/numbers.h"

namespace tessom {

struct ColumnStrip {
  std::size_t width = 0;
  bool has_floats = false;  // Otherwise doubles.

  std::size_t row_bytes() const { return width * (has_floats ? sizeof(float) : sizeof(double)); }
};

class StripNumbers final : public Numbers {
 public:
  // They are held if they all fit in `memory` bytes.
  StripNumbers(std::size_t rows, std::vector<ColumnStrip> strips, std::size_t memory);

  std::size_t width() const override { return width_; }
  void read(std::size_t first_row, std::span<double> values) const override;

  // Calls `fill(bytes)`, which writes these rows of the strip. Threads may call it at once.
  void write(std::size_t strip, std::size_t first_row, std::size_t rows,
             const std::function<void(std::span<std::byte>)>& fill);

 private:
  std::vector<ColumnStrip> strips_;
  std::vector<std::uint64_t> starts_ = {0};
  std::size_t width_ = 0;
  Matrix<std::byte> held_;
  std::optional<File> file_;
};

}  // namespace tessom
