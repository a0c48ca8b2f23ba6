// An owned matrix, stored row by row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/allocator.h"

namespace tessom {

template <class Number>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, Number fill = {})
      : rows_(rows), columns_(columns), values_(rows * columns, fill) {}

  // For numbers that are about to be written, perhaps by several threads.
  static Matrix unfilled(std::size_t rows, std::size_t columns) {
    Matrix matrix(0, columns);
    matrix.rows_ = rows;
    matrix.values_.resize(rows * columns);
    return matrix;
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  std::span<Number> values() { return values_; }
  std::span<const Number> values() const { return values_; }

  std::span<Number> row(std::size_t index) { return values().subspan(index * columns_, columns_); }
  std::span<const Number> row(std::size_t index) const {
    return values().subspan(index * columns_, columns_);
  }

  Number& operator()(std::size_t row, std::size_t column) {
    return values_[row * columns_ + column];
  }
  Number operator()(std::size_t row, std::size_t column) const {
    return values_[row * columns_ + column];
  }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<Number, NumberAllocator<Number>> values_;
};

// One row for each unit, in prepared numbers.
using Prototypes = Matrix<float>;

// Prototypes. A geometry that needs every digit keeps them in the data's own units too.
struct Points {
  Matrix<float> values = {};
  Matrix<double> exact = {};
};

struct PointsView {
  const Matrix<float>& values;
  const Matrix<double>& exact;
};

// The rows with these indices. An empty matrix stays empty.
template <class Number, class Indices>
Matrix<Number> rows_at(const Matrix<Number>& values, const Indices& indices) {
  auto picked =
      Matrix<Number>::unfilled(values.columns() == 0 ? 0 : indices.size(), values.columns());
  for (std::size_t i = 0; i < picked.rows(); ++i) {
    std::ranges::copy(values.row(indices[i]), picked.row(i).begin());
  }
  return picked;
}

}  // namespace tessom
