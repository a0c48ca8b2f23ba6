// The sample of rows from which clusters are found, as points of a Euclidean space.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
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
// and some weight. The clouds have the same rows, and differ in their noise.
std::vector<RowCloud> clouds_of(const Map& map, const Prepared& rows, const Placement& placement,
                                std::size_t count, std::size_t threads);

template <class Number>
double squared_distance(std::span<Number> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                               [](double x, double y) { return (x - y) * (x - y); });
}

RowCloud rows_at(const RowCloud& cloud, const std::vector<std::size_t>& rows);

}  // namespace tessom
