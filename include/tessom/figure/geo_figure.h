// A map of places on the ground: the regions, the rows, the links and the prototypes.
#pragma once

#include <cstddef>
#include <string>

#include "tessom/model/ground_mesh.h"
#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

// The map must have two numeric features. `table` may be null.
std::string geo_svg(const Map& map, const Table* table = nullptr);

// The same, moving through `frames`.
std::string geo_animation_svg(const Map& map, const Table& table, std::size_t stages,
                              std::size_t threads);

bool has_coast(const Map& map);

// For the report: it has no title, and its prototypes name their units.
std::string geo_element(const Map& map, const Table& table);

// In pixels, for a map of this many units.
double prototype_radius(std::size_t units);

}  // namespace tessom
