// All that a report says of a table's rows on a map.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/cluster/explanation.h"
#include "tessom/cluster/row_labels.h"
#include "tessom/cluster/stability.h"
#include "tessom/cluster/trend.h"
#include "tessom/cluster/variance_shares.h"
#include "tessom/search/errors.h"

namespace tessom {

// How a label's classes fall among the clusters.
struct ClassMatch {
  Matrix<double> shared;  // A row for each cluster.
  double agreement = 0;   // The adjusted Rand index.
};

inline constexpr double far_misfit = 10;
inline constexpr std::size_t most_described_clusters = 40;

struct Findings {
  RowLabels labels;
  Placement placement = {};
  Errors errors = {};
  std::size_t sampled_rows = 0;  // That the profiles and the ranking are from.
  std::vector<ClusterProfile> clusters = {};
  Stability stability = {};
  Trend trend = {};                      // Sought only in a continuum.
  std::vector<ClassMatch> matches = {};  // One for each of the labels' classes.
  std::vector<ShapingColumn> ranking = {};
  std::vector<UnusualRow> unusual = {};
  double median_misfit = 1;
  std::size_t far_rows = 0;           // With a misfit over `far_misfit`.
  std::size_t deserted_clusters = 0;  // By these rows, which are then not like the training rows.

  bool has_terms = false;  // Whether the rows are sparse, so that the traits are top terms.

  bool is_off_map() const { return median_misfit > 2; }
};

// The map must have its usual fit. Without clusters, nothing is said of them.
Findings findings_of(const Map& map, const Table& table, std::size_t threads = 0);

}  // namespace tessom
