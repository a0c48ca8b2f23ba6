// The training row that names each unit of a map of dissimilarities.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/model/map.h"

namespace tessom {

// The nearest of the rows that the unit wins or, if it wins none, of all. Empty for other maps.
std::vector<std::size_t> typical_rows(const Map& map);
std::vector<std::string> typical_row_names(const Map& map);

// For each of so many clusters, that of its units' typical rows which is nearest to them all.
std::vector<std::size_t> typical_rows_of_clusters(const Map& map, std::size_t clusters);

// Throws "<job> needs features..." for a map of dissimilarities.
void require_features(const Map& map, std::string_view job);

}  // namespace tessom
