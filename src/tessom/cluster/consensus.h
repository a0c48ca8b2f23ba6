// The partition that several others agree on (evidence accumulation; Fred and Jain 2005).
#pragma once

#include <vector>

#include "tessom/model/map.h"

namespace tessom {

// Merges by average linkage, while the sides are together in 60% of the partitions, and until no
// cluster is smaller than `least_size`. Otherwise it leaves at least two. Sizes must be above 0.
std::vector<Cluster> consensus_of(const std::vector<std::vector<Cluster>>& partitions,
                                  const std::vector<double>& sizes, double least_size);

// From 0, with no number left out.
std::vector<Cluster> renumbered(std::vector<Cluster> clusters);

}  // namespace tessom
