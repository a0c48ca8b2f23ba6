// The sample of rows from which clusters are found, as points of a Euclidean space.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

struct RowCloud {
  Matrix<float> points;
  std::vector<double> weights;  // Their mean is about 1.
  std::vector<Unit> winners;
};

// Missing values are filled in, and tied ones are jittered, so that neither makes a dense spot or
// an empty one. Wide rows are cut to their first principal components. Some row must have a unit
// and some weight. The seed changes the noise, and not which rows are taken.
RowCloud cloud_of(const Map& map, const Prepared& rows, const Placement& placement,
                  std::uint64_t seed, std::size_t threads);

template <class Number>
double squared_distance(std::span<Number> a, std::span<const double> b) {
  double square = 0;
  for (std::size_t k = 0; k < a.size(); ++k) square += (a[k] - b[k]) * (a[k] - b[k]);
  return square;
}

RowCloud rows_at(const RowCloud& cloud, const std::vector<std::size_t>& rows);

}  // namespace tessom
