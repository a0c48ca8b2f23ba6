#include "tessom/search/matrix_product.h"

#include <gtest/gtest.h>

#include <vector>

#include "search/targets.h"
#include "tessom/core/random.h"

namespace tessom::test {
namespace {

Matrix<float> uniform_matrix(std::size_t rows, std::size_t columns) {
  Random random(rows + columns);
  Matrix<float> matrix(rows, columns);
  for (float& value : matrix.values()) value = static_cast<float>(random.uniform() - 0.5);
  return matrix;
}

void check_scatter(std::size_t dimensions, std::size_t count) {
  const Matrix<float> points = uniform_matrix(dimensions, count);
  const Matrix<float> weights = uniform_matrix(1, count);
  const Matrix<double> found = scatter_of(points, weights.values());
  for (std::size_t a = 0; a < dimensions; ++a) {
    for (std::size_t b = 0; b < dimensions; ++b) {
      double sum = 0;
      for (std::size_t i = 0; i < count; ++i) sum += weights(0, i) * points(a, i) * points(b, i);
      EXPECT_NEAR(found(a, b), b <= a ? sum : 0, 1e-5);
    }
  }
}

void check_whitening(std::size_t dimensions, std::size_t count) {
  const Matrix<float> white = uniform_matrix(dimensions, count);
  Matrix<double> lower(dimensions, dimensions);
  Matrix<float> points(dimensions, count);
  for (std::size_t k = 0; k < dimensions; ++k) {
    for (std::size_t j = 0; j <= k; ++j) {
      lower(k, j) = 2 / static_cast<double>(1 + k - j);
      for (std::size_t i = 0; i < count; ++i) {
        points(k, i) += static_cast<float>(lower(k, j) * white(j, i));
      }
    }
  }
  const auto direction = lower.row(dimensions - 1);
  const Matrix<float> found = whiten(points, lower, direction);
  for (std::size_t i = 0; i < count; ++i) {
    double square = 0;
    double along = 0;
    for (std::size_t k = 0; k < dimensions; ++k) {
      square += white(k, i) * white(k, i);
      along += white(k, i) * direction[k];
    }
    EXPECT_NEAR(found(0, i), square, 1e-5);
    EXPECT_NEAR(found(1, i), along, 1e-5);
  }
}

TEST(MatrixProduct, ScatterAndWhiteningAreThoseOfPlainLoops) {
  on_every_target([] {
    for (const std::size_t dimensions : {1U, 3U, 8U}) {
      for (const std::size_t count : {16U, 304U}) {
        check_scatter(dimensions, count);
        check_whitening(dimensions, count);
      }
    }
  });
}

}  // namespace
}  // namespace tessom::test
