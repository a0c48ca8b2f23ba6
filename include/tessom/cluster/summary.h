// Each cluster's size and profile, as a table.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tessom/cluster/movement.h"

namespace tessom {

inline constexpr std::size_t most_summary_cells = 50'000'000;

struct SummaryOptions {
  Grouping grouping = {};
  bool of_units = false;  // Otherwise the map must have clusters.
  std::size_t threads = 0;
};

struct ClusterSummary {
  // A row for each group and cluster, or unit. The columns are the group, `cluster` or `unit`,
  // `rows`, `percent` of the group, `cluster_name`, each feature's median or a category's share,
  // and with a time, `to_0`, `to_1` and so on: how many of the rows are followed by one there.
  // Those of counts and indices are marked as `whole`.
  Table table;

  // With a time: the steps from each cluster, or unit, to each.
  Matrix<std::size_t> transitions = {};
  // With a time and subjects: a row for each whose last cluster is not its first. It may have none.
  std::optional<Table> moves = {};
  std::vector<std::string> notes = {};
};

ClusterSummary summarize(const Map& map, const Table& table, const SummaryOptions& options = {});

}  // namespace tessom
