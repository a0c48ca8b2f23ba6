// Regions made ready for questions: repaired, merged and triangulated. Polygons that overlap or
// touch are one region, and a boundary is allowed ground.
#pragma once

#include <memory>
#include <vector>

#include "tessom/geo/regions.h"

namespace tessom {

namespace geo {
class Atlas;
}

// It never changes, so copies are cheap and threads may share one.
class Barriers {
 public:
  // Checks the regions, which may come from an untrusted file.
  explicit Barriers(Regions regions);

  const Regions& regions() const;
  Coordinates coordinates() const { return regions().coordinates; }

  // The next two prepare all of a large file. Calls that take many rows, and routes, prepare only
  // the part near their places.
  bool allows(Place place) const;

  // The place itself if it is allowed, or else one just outside the nearest boundary.
  Place nearest_allowed(Place place) const;

  // What is forbidden in a window, for drawing. Outlines run anticlockwise and holes clockwise. A
  // window of longitudes may run past ±180°, and the polygons then do too.
  std::vector<Polygon> polygons_in(Place least, Place greatest) const;

  // For the library's own use.
  const geo::Atlas& atlas() const { return *atlas_; }

 private:
  std::shared_ptr<const geo::Atlas> atlas_;
};

// The distance with nothing in the way: Euclidean, or along the great circle in kilometres.
double straight_distance(Place a, Place b, Coordinates coordinates);

}  // namespace tessom
