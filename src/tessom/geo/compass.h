// Flat axes round a point of the surface, in which a straight way from the point is a ray.
#pragma once

#include "tessom/geo/surface.h"

namespace tessom::geo {

// The part of `heading` that lies along the surface at `at`, scaled to a length of 1.
inline Vec level_heading(const Surface& surface, const Vec& at, const Vec& heading) {
  const Vec level = surface.round() ? heading - (dot(at, heading) / square(at)) * at : heading;
  return (1 / norm(level)) * level;
}

struct Compass {
  Compass() = default;
  Compass(const Surface& surface, const Vec& at, const Vec& heading)
      : eye(at),
        ahead(level_heading(surface, at, heading)),
        left(cross(surface.round() ? at : Vec{0, 0, 1}, ahead)) {}

  Vec eye;
  Vec ahead;
  Vec left;
};

}  // namespace tessom::geo
