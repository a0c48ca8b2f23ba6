// The directions in which rows vary most.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/samples.h"

namespace tessom {

struct PrincipalAxes {
  std::vector<double> mean;
  Matrix<double> directions;       // A unit vector in each row, its largest entry positive.
  std::vector<double> deviations;  // Falling, and none is 0.
};

// At most `count` axes: fewer where the rows span fewer. A missing value counts as its column's
// mean. Large data is judged from a fixed sample of its rows, which is enough to start a map.
PrincipalAxes principal_axes(const Samples& samples, std::size_t count);

// The same in steps, for rows that are not all at hand. The sample is spread_rows() of this many.
std::size_t rows_for_axes(std::size_t columns);

// Each of `vectors` times these rows' part of the covariance of a sample that has this `mean` and
// this `weight` in all. The parts add.
Matrix<double> covariance_times(const Samples& samples, std::span<const std::size_t> rows,
                                const std::vector<double>& mean, double weight,
                                const Matrix<double>& vectors, std::size_t threads);

using CovarianceTimes = std::function<Matrix<double>(const Matrix<double>& vectors)>;
PrincipalAxes principal_axes(const std::vector<double>& mean, std::size_t count,
                             const CovarianceTimes& times);

// A point in each row, such that the points have these dot products, to a billionth of the largest.
// Only the lower triangle is read.
Matrix<float> points_with_products(Matrix<double> products);

}  // namespace tessom
