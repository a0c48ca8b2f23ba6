// The report's sections on how groups of rows share the clusters, and on how rows move in time.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/cluster/findings.h"
#include "tessom/cluster/movement.h"

namespace tessom {

// "■ 2: high income", for each cluster.
std::vector<std::string> cluster_tags(const Map& map);

std::string groups_html(const Map& map, const Placement& placement, const Levels& groups);

// "From 2000 to 2019, 61 of 217 changed cluster", and how many of those moves are in doubt. Nothing
// if the map has no clusters.
std::string movement_headline(const Map& map, const Findings& findings, const Tracks& tracks);

std::string movement_html(const Map& map, const Table& table, const Findings& findings,
                          const Tracks& tracks, std::size_t threads);

}  // namespace tessom
