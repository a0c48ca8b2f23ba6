#include "tessom/geo/barriers.h"

#include <algorithm>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/geo/atlas.h"

namespace tessom {

Barriers::Barriers(Regions regions) : atlas_(std::make_shared<geo::Atlas>(std::move(regions))) {}

const Regions& Barriers::regions() const {
  return atlas_->regions();
}

bool Barriers::allows(Place place) const {
  check(place, coordinates(), "a point");
  return atlas_->whole()->allows(place);
}

Place Barriers::nearest_allowed(Place place) const {
  check(place, coordinates(), "a point");
  return atlas_->whole()->nearest_allowed(place);
}

std::vector<Polygon> Barriers::polygons_in(Place least, Place greatest) const {
  if (!(least.x < greatest.x && least.y < greatest.y)) {
    fail("the window from ({}, {}) to ({}, {}) is empty", least.x, least.y, greatest.x, greatest.y);
  }
  const auto bounded = [](double x, double y) {
    constexpr double limit = 2 * largest_coordinate;
    return Place{std::clamp(x, -limit, limit), std::clamp(y, -limit, limit)};
  };
  least = bounded(least.x, least.y);
  greatest = bounded(greatest.x, greatest.y);
  const double size = std::max(greatest.x - least.x, greatest.y - least.y);
  if (atlas_->is_small() || (coordinates() == Coordinates::lonlat && size > 90)) {
    return atlas_->whole()->land().polygons_in(least, greatest);
  }
  const auto grown = [&](double by) {
    return Box{{least.x - by, least.y - by}, {greatest.x + by, greatest.y + by}};
  };
  const geo::Land part(geo::clipped(regions(), grown(size / 10)), grown(size / 20));
  return part.polygons_in(least, greatest);
}

double straight_distance(Place a, Place b, Coordinates coordinates) {
  const geo::Surface surface(coordinates);
  return surface.unit() * surface.distance(surface.lift(a), surface.lift(b));
}

}  // namespace tessom
