#include "tessom/geometry/point_distance.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "tessom/core/samples.h"
#include "tessom/geo/barriers.h"

namespace tessom {

double PointDistance::operator()(std::span<const float> a, std::span<const float> b) const {
  if (lonlat_origin) {
    const Place from = {lonlat_origin->x + a[0], lonlat_origin->y + a[1]};
    const Place to = {lonlat_origin->x + b[0], lonlat_origin->y + b[1]};
    return has_missing(from) || has_missing(to) ? missing_value
                                                : straight_distance(from, to, Coordinates::lonlat);
  }
  if (known_columns(b) == b.size()) return distance(metric, a, b);
  std::vector<float> shared(a.begin(), a.end());
  for (std::size_t k = 0; k < b.size(); ++k) {
    if (std::isnan(b[k])) shared[k] = b[k];
  }
  return distance(metric, shared, b);
}

void scale_to_length_one(std::span<double> values) {
  const double length =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  for (double& value : values) value = length > 0 ? value / length : 0;
}

PairDistances::PairDistances(const PointDistance& point_distance, const Matrix<float>& points)
    : point_distance_(point_distance), points_(&points) {
  const bool has_missing =
      std::ranges::any_of(points.values(), [](float x) { return std::isnan(x); });
  if (point_distance.metric != Metric::euclidean || point_distance.lonlat_origin || has_missing) {
    return;
  }
  by_column_ = Matrix<double>(points.columns(), points.rows());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t k = 0; k < points.columns(); ++k) by_column_(k, i) = points(i, k);
  }
}

void PairDistances::from(std::size_t point, std::span<double> distances) const {
  if (by_column_.rows() == 0) {
    for (std::size_t i = 0; i < distances.size(); ++i) {
      distances[i] = point_distance_(points_->row(point), points_->row(i));
    }
    return;
  }
  std::ranges::fill(distances, 0.0);
  for (std::size_t k = 0; k < by_column_.rows(); ++k) {
    const std::span<const double> column = by_column_.row(k);
    const double x = column[point];
    for (std::size_t i = 0; i < distances.size(); ++i) {
      distances[i] += (column[i] - x) * (column[i] - x);
    }
  }
  for (double& square : distances) square = std::sqrt(square);
}

}  // namespace tessom
