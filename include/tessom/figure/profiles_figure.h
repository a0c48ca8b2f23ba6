// A table of the clusters by the features, coloured by how each cluster differs from the rest.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

// The map must have clusters. Without a table, the prototypes stand for the rows. `features` are as
// for components_svg(). Default: the 30 in which the clusters differ most.
std::string profiles_svg(const Map& map, const Table* table = nullptr,
                         const std::vector<std::string>& features = {}, std::size_t threads = 0);

}  // namespace tessom
