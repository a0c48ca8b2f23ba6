// All that is forbidden as one valid shape, flat in x and y: the regions as a GIS sees them.
// Private to the library. Threads may share it.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "tessom/geo/clip.h"
#include "tessom/geo/geos.h"
#include "tessom/geo/regions.h"

namespace tessom::geo {

class Land {
 public:
  // With a frame the regions are a clipped part, and `within` forbids nothing outside the frame.
  explicit Land(const Regions& regions, const std::optional<Box>& frame = {});
  Land(const Land&) = delete;
  Land& operator=(const Land&) = delete;
  ~Land();

  // The land is to the left of each ring.
  std::vector<Polygon> polygons() const;

  // On the globe the window may run past ±180°, and the polygons then do too.
  std::vector<Polygon> polygons_in(Place least, Place greatest) const;

  // A coast is not inside, but the cut at ±180° is.
  bool contains(Place place) const;

  bool touches_line(Place from, Place to) const;

 private:
  Geos geos_;
  bool round_;
  Geos::Shape shape_;
  const GEOSPreparedGeometry* prepared_;
  mutable std::mutex mutex_;
};

}  // namespace tessom::geo
