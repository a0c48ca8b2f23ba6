// A map of two features as it lies on the ground: its prototypes, and its links as paths.
#pragma once

#include <vector>

#include "tessom/core/output.h"
#include "tessom/geo/path.h"
#include "tessom/model/map.h"

namespace tessom {

struct GroundMesh {
  struct Way {
    Link link;
    Path path;
  };

  Coordinates coordinates = Coordinates::planar;
  bool is_swapped = false;  // x is the map's second feature.
  std::vector<Place> prototypes = {};
  std::vector<Way> ways = {};  // Without the links that no path joins.
};

// Throws unless the map has two numeric features. `job` is what needs them.
GroundMesh ground_mesh(const Map& map, std::string_view job);

// A point for each unit and a line for each link.
void write_geojson(const Map& map, Output& output);
void write_geojson(const std::optional<Path>& path, Coordinates coordinates, Output& output);

}  // namespace tessom
