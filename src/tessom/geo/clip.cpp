#include "tessom/geo/clip.h"

#include <cmath>

namespace tessom::geo {
namespace {

// Keeps the part where `outward` * (the coordinate - `limit`) is not positive.
Ring cut(const Ring& ring, double Place::*axis, double limit, double outward) {
  Ring kept;
  if (ring.empty()) return kept;
  const auto is_out = [&](Place at) { return outward * (at.*axis - limit) > 0; };
  Place before = ring.back();
  for (const Place at : ring) {
    if (is_out(before) != is_out(at)) {
      // From the inner end, so that two rings with an edge in common cut it alike.
      const Place in = is_out(at) ? before : at;
      const Place out = is_out(at) ? at : before;
      const double share = (limit - in.*axis) / (out.*axis - in.*axis);
      kept.push_back({std::lerp(in.x, out.x, share), std::lerp(in.y, out.y, share)});
      kept.back().*axis = limit;
    }
    if (!is_out(at)) kept.push_back(at);
    before = at;
  }
  return kept;
}

void append_clipped(const std::vector<Polygon>& polygons, const Box& window,
                    std::vector<Polygon>& all) {
  for (const Polygon& polygon : polygons) {
    Polygon rings;
    for (const Ring& ring : polygon) {
      Ring kept = cut(cut(ring, &Place::x, window.least.x, -1), &Place::x, window.greatest.x, 1);
      kept = cut(cut(kept, &Place::y, window.least.y, -1), &Place::y, window.greatest.y, 1);
      if (!kept.empty()) rings.push_back(std::move(kept));
      if (rings.empty()) break;
    }
    if (!rings.empty()) all.push_back(std::move(rings));
  }
}

}  // namespace

Regions clipped(const Regions& regions, const Box& window) {
  Regions part = {regions.coordinates};
  for (const double shift : {0, -360, 360}) {
    if (shift != 0 && regions.coordinates == Coordinates::planar) break;
    const Box shifted = {{window.least.x + shift, window.least.y},
                         {window.greatest.x + shift, window.greatest.y}};
    append_clipped(regions.forbid, shifted, part.forbid);
    append_clipped(regions.within, shifted, part.within);
  }
  // With nothing to stay within, all of the window is forbidden. No polygon would mean none of it.
  if (!regions.within.empty() && part.within.empty()) part.within.emplace_back();
  return part;
}

}  // namespace tessom::geo
