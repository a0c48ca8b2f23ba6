// Gives a map its clusters, and the usual fit that misfits are measured against.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// Unset: as many as the rows show.
using ClusterCount = std::optional<std::size_t>;
inline constexpr std::size_t no_clusters = 0;

// From "auto", "none" or a number.
ClusterCount parse_clusters(std::string_view text);

struct ClusterOptions {
  ClusterCount count = {};
  std::optional<std::size_t> least_rows = {};  // In a cluster. Unset: as few as stand apart.
  std::size_t threads = 0;

  // The same for `sampled` of the `rows`.
  ClusterOptions for_sample(std::size_t sampled, std::size_t rows) const;
};

// Replaces the map's clusters with those of these rows. Returns notes.
std::vector<std::string> set_clusters(Map& map, const Table& table, ClusterCount count = {},
                                      std::size_t threads = 0,
                                      std::optional<std::size_t> least_rows = {});
std::vector<std::string> set_clusters(Map& map, const Prepared& rows, const Placement& placement,
                                      const ClusterOptions& options = {});

// For a map that does not know its training rows, such as another tool's: these rows stand in.
std::vector<std::string> supply_outlier_baseline(Map& map, const Table& table,
                                                 std::size_t threads = 0);

}  // namespace tessom
