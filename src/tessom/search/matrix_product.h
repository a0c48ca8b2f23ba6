// Products of float matrices, on the widest vectors that the CPU has.
#pragma once

#include <cstddef>
#include <span>

#include "tessom/core/matrix.h"

namespace tessom {

float dot(std::span<const float> a, std::span<const float> b);

enum class Transposed : bool { no, yes };

inline constexpr std::size_t product_width = 16;

// Adds left·right to `sum`. The width of `right` must be a multiple of `product_width`.
void add_product(const Matrix<float>& left, Transposed turned, const Matrix<float>& right,
                 Matrix<float>& sum, std::size_t threads);

Matrix<float> product(const Matrix<float>& left, Transposed turned, const Matrix<float>& right,
                      std::size_t threads);

Matrix<float> transposed(const Matrix<float>& matrix);

// Long sums are added up in parts of this length, which bounds their rounding.
inline constexpr std::size_t product_part = 128;

// The next two take a point in each column, and as many columns as a multiple of `product_width`.
//
// The lower triangle of the sum of each point's outer product with itself, times its weight.
Matrix<double> scatter_of(const Matrix<float>& points, std::span<const float> weights);

// Replaces each point x by the solution y of lower·y = x. Returns a row of each |y|², and a row of
// each y·direction.
Matrix<float> whiten(Matrix<float>& points, const Matrix<double>& lower,
                     std::span<const double> direction);

// Makes each row from `first` on a unit vector at right angles to those before it, or else 0.
void make_rows_orthonormal(Matrix<float>& rows, std::size_t first);

}  // namespace tessom
