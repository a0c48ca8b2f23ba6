// Rows of which only the values other than 0 are held.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"

namespace tessom {

struct Nonzero {
  std::uint32_t column;
  float value;
};
using Nonzeros = std::vector<Nonzero, NumberAllocator<Nonzero>>;

// Its columns rise. Its values are those of its nonzeros, times `scale`.
struct SparseRow {
  const Nonzero* first = nullptr;
  std::uint32_t size = 0;
  float scale = 1;

  std::span<const Nonzero> nonzeros() const { return {first, size}; }
  double value_of(const Nonzero& nonzero) const { return double{scale} * nonzero.value; }
  double squared_length() const;
  double dot(std::span<const float> dense) const;
  // Sets all of `dense`.
  void write_to(std::span<float> dense) const;
  // A scale of 0 marks a row that has no place on a map, as one of zeros has under the cosine.
  bool is_left_out() const { return scale == 0; }
};

// Copies share the nonzeros, so choosing, joining and scaling rows takes no memory for those.
class SparseRows {
 public:
  explicit SparseRows(std::size_t columns = 0) : columns_(columns) {}
  explicit SparseRows(const Matrix<float>& dense);

  std::size_t rows() const { return rows_.size(); }
  std::size_t columns() const { return columns_; }
  std::size_t nonzeros() const;
  const SparseRow& row(std::size_t index) const { return rows_[index]; }

  // Adds the rows that end at `ends`. Each is put in order, the values of a repeated column are
  // added up, and zeros are dropped.
  void append(Nonzeros nonzeros, std::span<const std::size_t> ends, std::size_t threads = 1);
  void append(const SparseRows& more);
  void widen(std::size_t columns) { columns_ = std::max(columns_, columns); }
  void set_scale(std::size_t row, float scale) { rows_[row].scale = scale; }

  friend SparseRows rows_at(const SparseRows& all, std::span<const std::size_t> indices);

 private:
  std::size_t columns_;
  std::vector<SparseRow> rows_;
  std::vector<std::shared_ptr<const Nonzeros>> blocks_;
};

SparseRows rows_at(const SparseRows& all, std::span<const std::size_t> indices);

// Only these columns, which must differ.
SparseRows columns_at(const SparseRows& rows, std::span<const std::size_t> columns);

// For a few rows, or a few columns.
Matrix<float> as_dense(const SparseRows& rows);

}  // namespace tessom
