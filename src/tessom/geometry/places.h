// A table's two features as places on the ground.
#pragma once

#include <vector>

#include "tessom/geo/regions.h"
#include "tessom/preprocess/preparation.h"
#include "tessom/train/forbidden.h"

namespace tessom {

// Whether two features are named as longitude and latitude, in either order.
Coordinates coordinates_by_name(const Preparation& preparation);

// Whether the first of two features is named as the one that runs north: latitude, or y.
bool is_north_first(const Preparation& preparation);

// The two features of each row, as x and y.
std::vector<Place> places_of(const Table& table, const Preparation& preparation,
                             Coordinates coordinates);

}  // namespace tessom
