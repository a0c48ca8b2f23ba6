// The part of the regions in a window, before any repair: one quick pass over a large file.
#pragma once

#include "tessom/geo/regions.h"

namespace tessom::geo {

inline Polygon outline_of(const Box& box) {
  return {{box.least, {box.greatest.x, box.least.y}, box.greatest, {box.least.x, box.greatest.y}}};
}

// Clips each ring by itself (Sutherland and Hodgman 1974), so the result may be invalid along the
// window's sides. On the globe the window repeats every 360°.
Regions clipped(const Regions& regions, const Box& window);

}  // namespace tessom::geo
