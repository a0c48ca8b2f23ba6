#include "tessom/model/map.h"

#include <algorithm>

#include "tessom/geometry/geometry.h"

namespace tessom {

std::size_t cluster_count(const std::vector<Cluster>& clusters) {
  return clusters.empty() ? 0 : std::size_t{std::ranges::max(clusters)} + 1;
}

Points Map::points_of(std::span<const Unit> units) const {
  return {rows_at(prototypes, units), rows_at(exact_prototypes, units)};
}

Prepared Map::rows_of(std::span<const Unit> units) const {
  Points own = points_of(units);
  return {std::move(own.values), {}, {}, {}, std::move(own.exact)};
}

void Map::adopt(Points points) {
  prototypes = std::move(points.values);
  exact_prototypes = std::move(points.exact);
}

Matrix<double> in_data_units(const Map& map) {
  return map.exact_prototypes.rows() > 0 ? map.exact_prototypes
                                         : in_data_units(map.prototypes, map.preparation);
}

std::vector<double> prototype_distances(const Map& map, const std::vector<Link>& pairs) {
  return map.geometry->between(map.points(), pairs);
}

}  // namespace tessom
