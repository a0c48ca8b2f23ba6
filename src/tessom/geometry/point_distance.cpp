#include "tessom/geometry/point_distance.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "tessom/core/samples.h"
#include "tessom/geo/barriers.h"

namespace tessom {

double PointDistance::operator()(std::span<const float> a, std::span<const float> b) const {
  if (custom) return custom(a, b);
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
  const bool is_metric = !point_distance.lonlat_origin && !point_distance.custom &&
                         point_distance.metric.layers.empty();
  if (is_metric && !has_missing) table_.emplace(points, point_distance.metric.metric);
}

Matrix<double> PairDistances::from(std::span<const std::size_t> some) const {
  if (table_) {
    const Matrix<float> rows = rows_at(*points_, some);
    return table_->from(Samples::checked(rows.values(), rows.columns(), {}, false), 1);
  }
  auto distances = Matrix<double>::unfilled(some.size(), points_->rows());
  for (std::size_t other = 0; other < points_->rows(); ++other) {
    for (std::size_t i = 0; i < some.size(); ++i) {
      distances(i, other) = point_distance_(points_->row(some[i]), points_->row(other));
    }
  }
  return distances;
}

}  // namespace tessom
