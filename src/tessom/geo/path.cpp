#include "tessom/geo/path.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tessom/geo/atlas.h"
#include "tessom/geo/path_finder.h"

namespace tessom {
namespace {

using geo::Ground;
using geo::Vec;

// Each halving quarters how deep a drawn line can cut into the land: from 5 m to under 1 mm.
constexpr int most_halvings_near_land = 7;

// `to`, with a longitude that is within a half turn of that of `from`.
Place unwrapped(Place from, Place to) {
  if (std::abs(to.x - from.x) > 180) to.x -= std::copysign(360, to.x - from.x);
  return to;
}

Place between(Place from, Place to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

// A line may start on a coast, end on one, or run along one.
bool cuts_land(const Ground& ground, Place from, Place to) {
  const double size = std::hypot(to.x - from.x, to.y - from.y);
  if (size < 1e-8) return false;
  const auto touches = [&](double aside) {
    const auto at = [&](double share) {
      const Place place = between(from, to, share);
      return Place{place.x + aside * (to.y - from.y), place.y - aside * (to.x - from.x)};
    };
    return ground.land().touches_line(at(1e-4), at(1 - 1e-4));
  };
  return touches(1e-11 / size) && touches(-1e-11 / size);
}

// Appends the great circle from a to b, where the line so far ends at a, and b is drawn as `to`.
void draw(const Ground& ground, const Vec& a, const Vec& b, Place to, int halvings_left,
          std::vector<Place>& line) {
  const geo::Surface& surface = ground.surface();
  const Place from = line.back();
  const Place near_to = unwrapped(from, to);
  const double length = surface.distance(a, b);
  // Settling moves a place a little, so its line may never be true. The arc does shrink.
  if (length < geo::drawing_tolerance ||
      surface.draws_true(from, between(from, near_to, 0.5), near_to)) {
    if (halvings_left-- == 0 || !cuts_land(ground, from, near_to)) return line.push_back(to);
  }
  const Vec middle = surface.along(a, b, length / 2);
  draw(ground, a, middle, ground.place_of(ground.settle(middle)), halvings_left, line);
  draw(ground, middle, b, to, halvings_left, line);
}

std::vector<Place> drawn(const Ground& ground, const std::vector<Place>& bends) {
  const geo::Surface& surface = ground.surface();
  if (!surface.round()) return bends;
  std::vector<Place> line = {surface.wrapped(bends.front())};
  for (std::size_t i = 1; i < bends.size(); ++i) {
    const Vec b = surface.lift(bends[i]);
    // A vertex that divides a long edge is on it only to within rounding.
    const bool is_allowed = ground.standing_of(bends[i]) == geo::Standing::allowed;
    const Place to = is_allowed ? surface.wrapped(bends[i]) : ground.place_of(ground.settle(b));
    draw(ground, surface.lift(bends[i - 1]), b, to, most_halvings_near_land, line);
  }
  return line;
}

std::optional<Path> shortest(geo::PathFinder& path_finder, Place from, Place to) {
  const Ground& ground = path_finder.ground();
  for (const Place end : {from, to}) {
    const Vec at = ground.surface().lift(end);
    ground.vouch_for(at, at, 0);
  }
  if (!ground.allows(from) || !ground.allows(to)) return {};

  double length = geo::endless;
  std::vector<geo::Index> vertices;
  for (const geo::Site& end : ground.sites_of(to)) {
    path_finder.start_from(end);
    for (const geo::Site& start : ground.sites_of(from)) {
      geo::Target target = {start};
      const geo::Way way = path_finder.way(target);
      if (way.length >= length) continue;
      length = way.length;
      vertices = path_finder.bends(way);
    }
  }
  if (length == geo::endless) return {};

  std::vector<Place> bends = {from};
  for (const geo::Index vertex : vertices) {
    const Place bend = ground.mesh().place(vertex);
    if (bend != from && bend != to) bends.push_back(bend);
  }
  bends.push_back(to);
  return Path{length * ground.surface().unit(), drawn(ground, bends)};
}

}  // namespace

Router::Router(Barriers barriers) : barriers_(std::move(barriers)) {}
Router::Router(Router&& other) noexcept = default;
Router& Router::operator=(Router&& other) noexcept = default;
Router::~Router() = default;

std::optional<Path> Router::route(Place from, Place to) {
  check(from, barriers_.coordinates(), "the start of the route");
  check(to, barriers_.coordinates(), "the end of the route");
  double last_radius = 0;
  if (path_finder_) {
    try {
      return shortest(*path_finder_, from, to);
    } catch (const geo::OffChart&) {
      last_radius = path_finder_->ground().disc().radius;
    }
  }
  // Each chart is at least twice as wide as the last, so that few are ever made.
  ends_.insert(ends_.end(), {from, to});
  geo::Disc disc = barriers_.atlas().disc_round(ends_);
  disc.radius = std::max(disc.radius, 2 * last_radius);
  return barriers_.atlas().with_chart(disc, [&](const geo::Chart& chart) {
    path_finder_ = std::make_unique<geo::PathFinder>(chart);
    return shortest(*path_finder_, from, to);
  });
}

std::vector<std::vector<Place>> split_at_antimeridian(const Path& path, Coordinates coordinates) {
  if (coordinates == Coordinates::planar || path.places.empty()) return {path.places};
  std::vector<std::vector<Place>> lines = {{path.places.front()}};
  for (std::size_t i = 1; i < path.places.size(); ++i) {
    const Place from = lines.back().back();
    const Place to = unwrapped(from, path.places[i]);
    if (std::abs(to.x) <= 180) {
      lines.back().push_back(to);
      continue;
    }
    const double cut = std::copysign(180, to.x);
    const double latitude = between(from, to, (cut - from.x) / (to.x - from.x)).y;
    if (from.x != cut) lines.back().push_back({cut, latitude});
    if (lines.back().size() == 1) lines.pop_back();
    lines.push_back({{-cut, latitude}, path.places[i]});
  }
  return lines;
}

}  // namespace tessom
