// The U-matrix (Ultsch and Siemon 1990): each unit's mean distance to the prototypes of the units
// linked to it. Ridges part the clusters.
#pragma once

#include <vector>

#include "tessom/model/map.h"

namespace tessom {

// 0 for a unit with no links.
std::vector<double> umatrix(const Map& map);

// The height that gets the darkest shade. A few far-flung units must not hide the ridges.
double darkest_height(std::vector<double> heights);

}  // namespace tessom
