// A table's numbers, exactly as they were read. Preparing them needs every digit, but only a block
// of rows at a time, so a large table's numbers wait in a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tessom/core/file.h"

namespace tessom {

struct SparseNumbers;

class Numbers {
 public:
  virtual ~Numbers() = default;

  virtual std::size_t width() const = 0;

  // Fills `values` with whole rows from `first_row` on. A missing value is NaN. Threads may call it
  // at once.
  virtual void read(std::size_t first_row, std::span<double> values) const = 0;

  // The same, with a cytometer's spillover undone by the matrix of each row's own file.
  virtual void read_compensated(std::size_t first_row, std::span<double> values) const {
    read(first_row, values);
  }

  // Null unless most of them are held as nonzeros.
  virtual const SparseNumbers* sparse() const { return nullptr; }
};

// Numbers that are taken from others, whichever way those are read.
class DerivedNumbers : public Numbers {
 public:
  using Read = void (Numbers::*)(std::size_t, std::span<double>) const;

  void read(std::size_t first_row, std::span<double> values) const final {
    read_by(&Numbers::read, first_row, values);
  }
  void read_compensated(std::size_t first_row, std::span<double> values) const final {
    read_by(&Numbers::read_compensated, first_row, values);
  }

 private:
  virtual void read_by(Read way, std::size_t first_row, std::span<double> values) const = 0;
};

class StoredNumbers final : public Numbers {
 public:
  // It holds at most `memory` bytes, and never more than 16 MiB.
  explicit StoredNumbers(std::size_t width, std::size_t memory = SIZE_MAX)
      : width_(width), memory_(memory) {}

  std::size_t width() const override { return width_; }
  void read(std::size_t first_row, std::span<double> values) const override;

  void append(std::span<const double> rows);

 private:
  std::size_t width_;
  std::size_t memory_;
  std::vector<double> in_memory_;  // The first rows.
  std::optional<File> overflow_;   // The rest,
  std::size_t floats_ = 0;  // which start with so many floats, for as long as those are exact.
  bool takes_floats_ = true;
};

// How many rows of this width make a block that stays in cache.
std::size_t rows_in_block(std::size_t width);

// How many of a table's rows a thread sums at a time, where each such run has totals of its own.
std::size_t rows_in_share(std::size_t rows, std::size_t width);

// Calls `visit(row, values)` for each row from `first` up to `last`, in order.
void for_each_row(const Numbers& numbers, std::size_t first, std::size_t last,
                  const std::function<void(std::size_t, std::span<const double>)>& visit);

}  // namespace tessom
