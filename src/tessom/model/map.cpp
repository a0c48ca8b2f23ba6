#include "tessom/model/map.h"

#include <algorithm>

#include "tessom/geo/path.h"

namespace tessom {

std::size_t cluster_count(const std::vector<Cluster>& clusters) {
  return clusters.empty() ? 0 : std::size_t{std::ranges::max(clusters)} + 1;
}

Matrix<double> in_data_units(const Map& map) {
  return map.geography ? as_matrix(map.geography->prototypes)
                       : in_data_units(map.prototypes, map.preparation);
}

std::vector<double> prototype_distances(const Map& map, const std::vector<Link>& pairs) {
  std::vector<double> distances;
  distances.reserve(pairs.size());
  if (map.geography) {
    Router router(map.geography->barriers);
    for (const auto& [a, b] : pairs) {
      const auto path = router.route(map.geography->prototypes[a], map.geography->prototypes[b]);
      distances.push_back(path ? path->length : missing_value);
    }
    return distances;
  }
  for (const auto& [a, b] : pairs) {
    distances.push_back(
        distance(map.training.metric, map.prototypes.row(a), map.prototypes.row(b)));
  }
  return distances;
}

}  // namespace tessom
