// What the clusters are called.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/model/map.h"

namespace tessom {

// From lists such as "0=Rich,1=Poor". A name may hold commas. Throws for a cluster that is not
// there.
void name_clusters(Map& map, const std::vector<std::string>& lists);

// Those given, and for the others what sets them apart: "high income, low age". That comes from the
// prototypes alone, so that a cluster has one name in every figure, whatever rows are shown.
std::vector<std::string> names_of_clusters(const Map& map);

// At most `most` features: those that set the clusters apart, and then those that vary most.
std::vector<std::size_t> telling_features(const Map& map, std::size_t most);

}  // namespace tessom
