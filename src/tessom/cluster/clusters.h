// Cuts the hierarchy of a map's units into clusters. docs/clusters.md gives the method.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/cluster/clustering.h"
#include "tessom/cluster/hierarchy.h"

namespace tessom {

// Few rows leave the order of merges to chance, so they are drawn several times, and the draws
// vote. All have the same rows and nodes, and the first is not shaken.
std::vector<Draw> draws_of(const Map& map, const Prepared& rows, const Placement& placement,
                           std::size_t threads);

// Each node's cluster. `sizes` has the rows that each node stands for. There are fewer clusters
// than were asked for if there are too few nodes, or too few rows for the smallest cluster.
std::vector<Cluster> cluster_nodes(std::span<const Draw> draws, const std::vector<double>& sizes,
                                   const ClusterOptions& options);

// Each unit's cluster. They count from 0, the heaviest first.
std::vector<Cluster> find_clusters(const Map& map, const Prepared& rows, const Placement& placement,
                                   const ClusterOptions& options);

}  // namespace tessom
