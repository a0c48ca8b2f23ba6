// What a forbidden-region map has besides the rest: its regions, and its prototypes with every
// digit, since rounding one could put it ashore.
#pragma once

#include <optional>
#include <vector>

#include "tessom/geo/barriers.h"
#include "tessom/geo/regions.h"
#include "tessom/preprocess/preparation.h"
#include "tessom/table/table.h"

namespace tessom {

struct Geography {
  Regions regions;
  Barriers barriers = Barriers(regions);
  std::vector<Place> prototypes = {};
};

// Whether two features are named as longitude and latitude, in either order.
Coordinates coordinates_by_name(const Preparation& preparation);

// Whether the first of two features is named as the one that runs north: latitude, or y.
bool is_north_first(const Preparation& preparation);

// The two features of each row, as x and y.
std::vector<Place> places_of(const Table& table, const Preparation& preparation,
                             Coordinates coordinates);

std::vector<Place> as_places(const Matrix<double>& values);
Matrix<double> as_matrix(const std::vector<Place>& places);

}  // namespace tessom
