// The nearest few among some hundreds of points, by brute force. Every CPU gives the same answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tessom/core/matrix.h"

namespace tessom {

// The points from `first` up to `last`.
struct PointRun {
  std::size_t first = 0;
  std::size_t last = 0;
};

// `points` has a point in each column. The runs are searched end to end, and `own` are places in
// them. For each of those, a row of the result has the columns of the `count` nearest other points,
// or of all if there are fewer. They are in order of distance, and then of place.
Matrix<std::uint32_t> nearest_points(const Matrix<float>& points, std::span<const PointRun> runs,
                                     PointRun own, std::size_t count);

}  // namespace tessom
