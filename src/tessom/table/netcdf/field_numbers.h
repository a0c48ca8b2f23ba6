// The rows of a table of fields: all the cells of some variables at one time.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tessom/table/netcdf/decoding.h"
#include "tessom/table/read.h"

namespace tessom::netcdf {

// The part of a variable that is wanted.
struct Box {
  const Variable* variable = nullptr;
  Indices start;
  Indices count;
  Indices order;  // Its dimensions as a row has them, after that of the time.

  std::size_t rows() const { return count[order[0]]; }
  std::size_t cells() const;
};

// A file is read once, a slab at a time, since unpacking it is slow and takes one thread. Its
// values then wait in a scratch file, as narrow as they were stored. Values in memory stay where
// they are.
class FieldNumbers final : public Numbers {
 public:
  FieldNumbers(const std::vector<Box>& boxes, const ReadOptions& options);

  std::size_t width() const override { return width_; }
  void read(std::size_t first_row, std::span<double> values) const override;

  // How many of the values that were read were outside their valid range.
  std::size_t invalid() const { return invalid_; }

 private:
  // Counts and steps in bytes, from the slowest dimension to the fastest.
  using Strides = std::vector<std::array<std::size_t, 2>>;

  struct Part {
    Decoder decoder;
    std::size_t cells = 0;
    std::size_t item_size = 0;
    std::shared_ptr<const std::byte> first = {};  // In memory,
    Strides strides = {};
    std::size_t offset = 0;  // or else among the kept rows.
  };

  void keep(const Box& box, std::size_t memory);

  std::vector<Part> parts_;
  std::size_t width_ = 0;
  std::size_t kept_bytes_ = 0;
  std::vector<std::byte> held_;
  std::optional<File> scratch_;
  mutable std::atomic<std::size_t> invalid_ = 0;
};

}  // namespace tessom::netcdf
