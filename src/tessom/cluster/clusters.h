// Clusters of units (Vesanto and Alhoniemi 2000): Ward's method on the mean of each unit's rows,
// weighted by its hits and joined only along the lattice's links. docs/clusters.md gives the rules.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// Each unit's cluster. They count from 0, the heaviest first. Without `count`, their number is
// chosen from the rows. There are fewer than `count` if fewer units have rows, and more if the
// lattice falls into more pieces.
std::vector<Cluster> find_clusters(const Map& map, const Prepared& rows, const Placement& placement,
                                   std::optional<std::size_t> count = {});

}  // namespace tessom
