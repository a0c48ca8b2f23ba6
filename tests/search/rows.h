// Seeded rows for the tests of the search and the training.
#pragma once

#include <cmath>
#include <cstddef>

#include "tessom/core/matrix.h"
#include "tessom/core/random.h"
#include "tessom/core/samples.h"

namespace tessom::test {

// Uniform in [-1, 1).
inline Matrix<float> noise(std::size_t rows, std::size_t columns, Random& random) {
  Matrix<float> result(rows, columns);
  for (float& value : result.values()) value = static_cast<float>(2 * random.uniform() - 1);
  return result;
}

// Near one curved sheet, which is what a trained map looks like.
inline Matrix<float> sheet(std::size_t rows, std::size_t columns, float thickness, Random& random) {
  Matrix<float> result = noise(rows, columns, random);
  for (std::size_t row = 0; row < rows; ++row) {
    const double u = 3 * random.uniform();
    const double v = 3 * random.uniform();
    for (double k = 1; float& value : result.row(row)) {
      value = thickness * value + static_cast<float>(std::sin(u * std::cos(k) + v * std::sin(k)));
      ++k;
    }
  }
  return result;
}

inline void punch_gaps(Matrix<float>& rows, double share, Random& random) {
  for (float& value : rows.values()) {
    if (random.uniform() < share) value = static_cast<float>(missing_value);
  }
}

}  // namespace tessom::test
