// The shortest path between two places, as a line that a GIS can draw.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tessom/geo/barriers.h"

namespace tessom {

namespace geo {
class PathFinder;
}

struct Path {
  double length = 0;  // In kilometres for lonlat.

  // Both ends and each bend. For lonlat there are enough places between them that straight lines
  // in degrees follow the great circles, and longitudes are from -180 to 180.
  std::vector<Place> places;
};

// For one thread. It keeps what it learns of the coast, so use one for many routes.
class Router {
 public:
  explicit Router(Barriers barriers);
  Router(Router&& other) noexcept;
  Router& operator=(Router&& other) noexcept;
  ~Router();

  // Nothing if the waters do not connect, or if an end is inside a region.
  std::optional<Path> route(Place from, Place to);

 private:
  Barriers barriers_;
  std::vector<Place> ends_;  // Of the routes that needed a new chart. The next one holds them all.
  std::unique_ptr<geo::PathFinder> path_finder_;
};

// The path as lines that stop at ±180°, as GeoJSON wants them. A planar path is one line.
std::vector<std::vector<Place>> split_at_antimeridian(const Path& path, Coordinates coordinates);

}  // namespace tessom
