#include "tessom/model/typical_rows.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/train/relational.h"

namespace tessom {

std::vector<std::size_t> typical_rows(const Map& map) {
  if (!map.preparation.is_relational()) return {};
  const std::vector<Unit> winners =
      nearest_to_training_rows(map.prototypes, variances_of(map.prototypes, 1), 1).winners;
  std::vector<std::size_t> typical(map.lattice.units());
  for (Unit unit = 0; unit < typical.size(); ++unit) {
    const std::span<const float> means = mean_squares_of(map.prototypes.row(unit));
    const auto rank = [&](std::size_t row) { return std::pair(winners[row] != unit, means[row]); };
    for (std::size_t row = 1; row < means.size(); ++row) {
      if (rank(row) < rank(typical[unit])) typical[unit] = row;
    }
  }
  return typical;
}

std::vector<std::string> typical_row_names(const Map& map) {
  std::vector<std::string> names;
  for (const std::size_t row : typical_rows(map)) {
    names.push_back(map.preparation.features[row].column);
  }
  return names;
}

std::vector<std::size_t> typical_rows_of_clusters(const Map& map, std::size_t clusters) {
  const std::vector<std::size_t> typical = typical_rows(map);
  std::vector<std::size_t> rows(clusters);
  std::vector<double> least(clusters, HUGE_VAL);
  for (Unit unit = 0; unit < typical.size(); ++unit) {
    const auto cluster = map.clusters[unit];
    if (cluster >= clusters) continue;
    double sum = 0;
    for (Unit other = 0; other < typical.size(); ++other) {
      if (map.clusters[other] != cluster) continue;
      sum += mean_squares_of(map.prototypes.row(other))[typical[unit]];
    }
    if (sum >= least[cluster]) continue;
    least[cluster] = sum;
    rows[cluster] = typical[unit];
  }
  return rows;
}

void require_features(const Map& map, std::string_view job) {
  if (!map.preparation.is_relational()) return;
  fail("{} needs features, and a map of dissimilarities has none", job);
}

}  // namespace tessom
