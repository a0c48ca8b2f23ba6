// The edges of the Voronoi cells of some places.
#pragma once

#include <vector>

#include "tessom/geo/regions.h"

namespace tessom {

// Within the box from `least` to `greatest`.
std::vector<std::vector<Place>> voronoi_edges(const std::vector<Place>& sites, Place least,
                                              Place greatest);

}  // namespace tessom
