// A window on the plane or the globe, north up. Longitudes are narrowed by the cosine of the middle
// latitude, and run on past ±180° where the places lie on both sides of it.
#pragma once

#include <span>

#include "tessom/figure/svg.h"
#include "tessom/geo/barriers.h"

namespace tessom {

class GroundView {
 public:
  // Shows all of `places`, from `corner` and within `room`.
  GroundView(std::span<const Place> places, Coordinates coordinates, Pixel corner, Pixel room);

  Pixel size() const;
  Pixel pixel(Place place) const;

  void draw_regions(Svg& svg, const Barriers& barriers, const Paint& paint) const;
  void add_path(std::span<const Place> places, Strokes& lines) const;
  void draw_frame(Svg& svg) const;

 private:
  Place unwrapped(Place place) const;
  Pixel projected(Place place) const;

  bool is_round_;
  double cut_ = -180;  // Longitudes run from here for 360°.
  Place least_;
  Place greatest_;
  Pixel corner_;
  Pixel scale_ = {};
};

}  // namespace tessom
