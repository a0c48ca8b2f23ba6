// An owned matrix, stored row by row.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tessom {

template <class Number>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, Number fill = 0)
      : rows_(rows), columns_(columns), values_(rows * columns, fill) {}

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
  std::vector<Number> values_;
};

// One row for each unit, in prepared numbers.
using Prototypes = Matrix<float>;

}  // namespace tessom
