#include "tessom/geo/atlas.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace tessom::geo {
namespace {

std::size_t vertices_of(const Regions& regions) {
  return vertices_in(regions.forbid) + vertices_in(regions.within);
}

// Nothing if the disc holds a pole, or is near the limit of the plane.
std::optional<Box> box_round(const Surface& surface, const Vec& centre, double radius) {
  const Place middle = surface.drop(centre);
  Place reach = {radius, radius};
  if (surface.round()) {
    reach.y = radius / degree;
    if (std::abs(middle.y) + reach.y > 89) return {};
    reach.x = std::asin(std::sin(radius) / std::cos(middle.y * degree)) / degree;
  } else if (norm(centre) + radius > largest_coordinate) {
    return {};
  }
  return Box{{middle.x - reach.x, middle.y - reach.y}, {middle.x + reach.x, middle.y + reach.y}};
}

}  // namespace

Atlas::Atlas(Regions regions) : regions_(std::move(regions)), vertices_(vertices_of(regions_)) {
  check(regions_);
  if (is_small()) whole();
}

Chart Atlas::whole() const {
  const std::scoped_lock lock(mutex_);
  if (!whole_) whole_ = std::make_shared<Ground>(regions_);
  return whole_;
}

Disc Atlas::disc_round(std::span<const Place> some, std::span<const Place> others) const {
  if (is_small()) return {};
  const Surface surface(regions_.coordinates);
  std::vector<Vec> points;
  for (const auto places : {some, others}) {
    for (const Place place : places) {
      if (!has_missing(place)) points.push_back(surface.lift(place));
    }
  }
  if (points.empty()) points.push_back(surface.lift({}));
  const Disc tight = geo::disc_round(surface, points);
  return {tight.centre, std::max(4 * tight.radius, 1e-4 * norm(tight.centre))};
}

Chart Atlas::chart(const Disc& disc) const {
  if (is_small()) return whole();
  // The cut is made further out than the frame, so that it leaves no sliver of false land there.
  const Surface surface(regions_.coordinates);
  const std::optional<Box> frame = box_round(surface, disc.centre, 1.05 * disc.radius);
  const std::optional<Box> cut = box_round(surface, disc.centre, 1.1 * disc.radius);
  if (!frame || !cut) return whole();
  const Regions part = clipped(regions_, *cut);
  if (2 * vertices_of(part) > vertices_) return whole();
  return std::make_shared<Ground>(part, *frame, disc);
}

}  // namespace tessom::geo
