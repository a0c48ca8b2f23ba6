// Ownership and errors for the C interface of GEOS. Private to the library.
#pragma once

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <memory>
#include <string>
#include <vector>

#include "tessom/geo/regions.h"

namespace tessom::geo {

// For one thread at a time. It must outlive its shapes.
class Geos {
 public:
  struct Destroy {
    GEOSContextHandle_t handle;
    void operator()(GEOSGeometry* shape) const { GEOSGeom_destroy_r(handle, shape); }
  };
  using Shape = std::unique_ptr<GEOSGeometry, Destroy>;

  Geos();
  Geos(const Geos&) = delete;
  Geos& operator=(const Geos&) = delete;
  ~Geos();

  GEOSContextHandle_t handle() const { return handle_; }

  // Takes over the result of a call, or throws GEOS's message if it failed.
  Shape own(GEOSGeometry* shape) const;

  Shape line(const std::vector<Place>& places) const;

  // Leaves out rings of under three places. The result is null if the outline is one.
  Shape polygon(const Polygon& rings) const;
  Shape multipolygon(const std::vector<Polygon>& polygons) const;

  // Outlines run anticlockwise and holes clockwise. Points and lines are left out.
  void append_polygons(const GEOSGeometry* shape, std::vector<Polygon>& polygons) const;

 private:
  GEOSCoordSequence* sequence(const std::vector<Place>& places) const;
  Ring ring(const GEOSGeometry* shape, bool anticlockwise) const;

  GEOSContextHandle_t handle_;
  std::string message_;
};

}  // namespace tessom::geo
