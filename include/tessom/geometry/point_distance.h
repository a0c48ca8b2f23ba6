// Straight distances in the input space, between rows or prototypes.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "tessom/core/matrix.h"
#include "tessom/geo/regions.h"
#include "tessom/search/nearest.h"

namespace tessom {

struct PointDistance {
  RowMetric metric = {};

  // If set, a point is degrees east and north of here, and distances are great circles in km.
  std::optional<Place> lonlat_origin = {};

  // If set, it takes the place of both.
  std::function<double(std::span<const float>, std::span<const float>)> custom = {};

  // Over the columns that both know, as for a row and a prototype, and NaN if there are none.
  double operator()(std::span<const float> a, std::span<const float> b) const;
};

class Geometry;
// Straight lines, under a metric.
std::shared_ptr<const Geometry> vector_geometry(RowMetric metric);

// A zero vector stays as it is.
void scale_to_length_one(std::span<double> values);

// From any of some points to all of them.
class PairDistances {
 public:
  // Borrows the points.
  PairDistances(const PointDistance& point_distance, const Matrix<float>& points);

  // A row for each of these points. It is fastest for a few dozen.
  Matrix<double> from(std::span<const std::size_t> some) const;

 private:
  PointDistance point_distance_;
  const Matrix<float>* points_;
  std::optional<DistanceTable> table_;  // For points under a metric that have no missing values.
};

}  // namespace tessom
