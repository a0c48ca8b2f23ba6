// How much of each column's variance the map and its clusters account for.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// Weighted sums of squares.
struct Variance {
  double total = 0;
  double explained = 0;

  double share() const;
  Variance& operator+=(const Variance& other);
};

// For each dimension, what lies between the groups' means. Gaps are left out.
std::vector<Variance> variances_by_group(const Prepared& rows, std::span<const Cluster> groups);

// For each dimension, its place among feature_columns_of().
std::vector<std::size_t> columns_of_dimensions(const Preparation& preparation);

struct ShapingColumn {
  std::size_t column = 0;  // Among feature_columns_of().
  double by_map = 0;       // The share of its variance that the winners' prototypes reproduce,
  double by_clusters = 0;  // and the share that lies between the clusters.
};

// The columns that vary, with those that the map follows most closely first.
std::vector<ShapingColumn> shaping_columns(const Map& map, const PlacedRows& placed,
                                           std::span<const std::size_t> rows);

}  // namespace tessom
