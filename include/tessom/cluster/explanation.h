// What each cluster holds and what sets it apart, in the data's own units. A feature does so by how
// often a row of the cluster is higher in it than a row outside (Cliff 1993), which no outlier and
// no change of scale can sway, and by the size of the difference (Cohen 1988).
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// The 5th, 25th, 50th, 75th and 95th percentiles, and the mean.
struct Spread {
  std::array<double, 5> percentiles = {};
  double mean = 0;

  double median() const { return percentiles[2]; }
};

struct Trait {
  std::size_t feature = 0;
  double dominance = 0;  // From -1, always lower, to 1, always higher.
  bool is_yes_or_no = false;
  Spread inside = {};
  Spread outside = {};
};

struct ClusterProfile {
  std::size_t rows = 0;
  double share = 0;  // Of the weight.
  std::vector<std::size_t> typical_rows = {};
  std::vector<Trait> traits = {};  // The strongest first.
};

// Of the first `count` clusters. Sizes are from all rows, and the rest from those of `sample`.
std::vector<ClusterProfile> cluster_profiles(const Map& map, const Table& table,
                                             const PlacedRows& placed,
                                             std::span<const std::size_t> sample, std::size_t count,
                                             std::size_t threads = 0);

// Each has a row for each feature, and a column for each cluster.
struct Contrasts {
  Matrix<double> typical;      // The median, or the mean of a feature that is 0 or 1.
  Matrix<double> dominance;    // As a trait's.
  std::vector<bool> is_share;  // For each feature.
  std::vector<std::size_t> sizes;
  bool is_of_sample = false;  // Though the sizes count all.
};

// Of the first `count` clusters, in the features that are `compared`. Without a table, the
// prototypes stand for the rows. Sparse rows are compared by whether they have each term.
Contrasts cluster_contrasts(const Map& map, const Table* table, std::size_t count,
                            std::span<const std::size_t> compared, std::size_t threads = 0);

struct UnusualRow {
  std::size_t row = 0;
  double misfit = 0;
  std::size_t feature = 0;  // The one that is farthest from the nearest usual unit,
  double value = 0;         // in the data's own units.
  double expected = 0;
};

// The `most` rows with the greatest misfits, which the placement must have. The greatest is first.
std::vector<UnusualRow> unusual_rows(const Map& map, const Table& table, const PlacedRows& placed,
                                     std::size_t most);

}  // namespace tessom
