// A trained map: all that is needed to treat new rows as the training rows were.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/geometry/point_distance.h"
#include "tessom/lattice/lattice.h"
#include "tessom/model/categories.h"
#include "tessom/model/target.h"
#include "tessom/preprocess/preparation.h"
#include "tessom/train/training.h"

namespace tessom {

using Cluster = std::uint32_t;

// How the training rows fit. A row's misfit is its distance to the nearest of `units`, divided by
// `distance`, plus that unit's remoteness.
struct OutlierBaseline {
  double distance = 1;           // The median, from a row to its winner.
  std::vector<Unit> units = {};  // Those with rows, but for a few far from all others. Rising.
  std::vector<double> remoteness = {};  // Empty, or one for each of those units.
};

struct Map {
  Lattice lattice;
  Prototypes prototypes;  // In prepared numbers.
  Preparation preparation;
  Training training;
  std::shared_ptr<const Geometry> geometry = vector_geometry(row_metric());
  Matrix<double> exact_prototypes = {};  // Empty, unless the geometry needs every digit.
  std::vector<Cluster> clusters = {};    // Empty, or one for each unit.
  std::optional<OutlierBaseline> usual = {};
  std::optional<Categories> categories = {};
  std::optional<Target> target = {};
  std::vector<std::string> cluster_names = {};  // Empty until name_clusters(). Not saved.

  RowMetric row_metric() const { return preparation.row_metric(training.metric); }
  PointsView points() const { return {prototypes, exact_prototypes}; }
  Points points_of(std::span<const Unit> units) const;
  // The same prototypes, as rows that can be placed.
  Prepared rows_of(std::span<const Unit> units) const;
  void adopt(Points points);
};

std::size_t cluster_count(const std::vector<Cluster>& clusters);

// A row for each unit and a column for each feature.
Matrix<double> in_data_units(const Map& map);

// Between the prototypes of each pair. It is NaN where no path joins them.
std::vector<double> prototype_distances(const Map& map, const std::vector<Link>& pairs);

}  // namespace tessom
