#include "tessom/geo/ground.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tessom/core/fail.h"

namespace tessom::geo {
namespace {

// Appends the edge from the ring's last place to `to`, in pieces that are good as great circles.
void extend(Ring& ring, Place to, const Surface& surface) {
  const Place from = ring.back();
  const Place middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
  if (surface.draws_true(from, middle, to)) return ring.push_back(to);
  extend(ring, middle, surface);
  extend(ring, to, surface);
}

Mesh mesh_of(const Land& land, const Surface& surface) {
  std::vector<Ring> rings;
  std::size_t vertices = 0;
  for (const Polygon& polygon : land.polygons()) {
    for (const Ring& ring : polygon) {
      Ring& dense = rings.emplace_back(1, ring.front());
      for (std::size_t i = 1; i < ring.size(); ++i) {
        extend(dense, ring[i], surface);
        if (vertices + dense.size() > 2 * most_region_vertices) {
          fail("the regions need over {} vertices once their long edges are divided; clip them",
               2 * most_region_vertices);
        }
      }
      vertices += dense.size();
    }
  }
  return {surface, rings};
}

}  // namespace

Ground::Ground(const Regions& regions, const std::optional<Box>& frame, Disc disc)
    : disc_(disc), land_(regions, frame), mesh_(mesh_of(land_, Surface(regions.coordinates))) {}

Disc disc_round(const Surface& surface, std::span<const Vec> points) {
  const auto furthest_from = [&](const Vec& at) {
    return *std::max_element(points.begin(), points.end(), [&](const Vec& a, const Vec& b) {
      return square(a - at) < square(b - at);
    });
  };
  const Vec one_end = furthest_from(points[0]);
  const Vec other_end = furthest_from(one_end);
  const Vec centre = surface.along(one_end, other_end, surface.distance(one_end, other_end) / 2);
  return {centre, surface.distance(centre, furthest_from(centre))};
}

std::shared_ptr<Tangents> Ground::all_tangents(std::size_t threads) const {
  const std::scoped_lock lock(mutex_);
  if (!tangents_) {
    auto tangents = std::make_shared<Tangents>(mesh_);
    tangents->prepare_all(threads);
    tangents_ = std::move(tangents);
  }
  return tangents_;
}

std::shared_ptr<Tangents> Ground::any_tangents() const {
  const std::scoped_lock lock(mutex_);
  return tangents_ ? tangents_ : std::make_shared<Tangents>(mesh_);
}

// Thousands of times the rounding error of a point near the edge, and of an edge cut by a union.
double Ground::hair(const Vec& at, Index edge) const {
  if (surface().round()) return 1e-11;
  const auto size = [](const Vec& of) { return std::abs(of.x) + std::abs(of.y); };
  const double smaller_end =
      std::min(size(mesh_.point(mesh_.start(edge))), size(mesh_.point(mesh_.end(edge))));
  return 1e-12 * (size(at) + smaller_end) + 1e-40;
}

// Within this of a coast, the mesh cannot speak for GEOS.
double Ground::doubt(const Vec& at, Index edge) const {
  return surface().round() ? 2 * drawing_tolerance : hair(at, edge);
}

Index Ground::coast_in_doubt(const Site& site) const {
  const Index edge = site.location.edge;
  return mesh_.nearest_coast(site, std::max({doubt(site.at, edge), doubt(site.at, next(edge)),
                                             doubt(site.at, previous(edge))}));
}

// How far the site can move and still be well inside its triangle.
[[gnu::flatten]] double Ground::room_round(const Site& site) const {
  double room = endless;
  for (Index edge = 3 * site.triangle(); edge < 3 * site.triangle() + 3; ++edge) {
    const Vec& a = mesh_.point(mesh_.start(edge));
    const Vec& b = mesh_.point(mesh_.end(edge));
    room = std::min(room, leftness(site.at, a, b) / norm(b - a) - doubt(site.at, edge));
  }
  return room;
}

bool Ground::is_afloat(const Site& site) const {
  return mesh_.water(site.triangle()) != none && !land_.contains(surface().drop(site.at));
}

Standing Ground::standing_of(Place place) const {
  const Vec at = surface().lift(place);
  const Site site = {at, mesh_.locate(at)};
  const Index coast = is_well_inside(site) ? none : coast_in_doubt(site);
  if (coast == none) {
    return mesh_.water(site.triangle()) != none ? Standing::allowed : Standing::forbidden;
  }
  // A pole is a whole line to GEOS, but one point: it is allowed if any water touches it.
  if (surface().round() && std::abs(place.y) >= 90) {
    return mesh_.sites_at(at).empty() ? Standing::forbidden : Standing::allowed;
  }
  const auto is_inside = [&](double east, double north) {
    return land_.contains(surface().wrapped({place.x + east, place.y + north}));
  };
  if (!is_inside(0, 0)) return Standing::allowed;
  const double step = surface().round() ? 1e-12 : hair(at, coast) / 100;
  const bool is_deep =
      is_inside(step, 0) && is_inside(-step, 0) && is_inside(0, step) && is_inside(0, -step);
  return is_deep ? Standing::forbidden : Standing::inside_by_rounding;
}

Site Ground::settle(const Vec& at, Index near_edge) const {
  const Site site = {at, mesh_.locate(at, near_edge)};
  const bool is_in_water = mesh_.water(site.triangle()) != none;
  if (is_in_water && is_well_inside(site)) return site;

  const Index coast = is_in_water ? coast_in_doubt(site) : mesh_.nearest_coast(site, endless);
  if (coast == none && !is_in_water) fail("the regions leave no allowed ground");
  if (coast == none) return site;
  const Vec foot =
      surface().foot(mesh_.point(mesh_.start(coast)), mesh_.point(mesh_.end(coast)), at);
  // In the plane, the land round `within` has an outer coast beyond the largest coordinates.
  if (std::max(std::abs(foot.x), std::abs(foot.y)) > 1.5 * largest_coordinate) {
    fail("the regions leave no allowed ground");
  }
  vouch_for(at, at, 2 * surface().distance(at, foot));
  if (norm(at - foot) > hair(at, coast) / 2 && is_afloat(site)) return site;
  return off_coast(foot, coast);
}

[[gnu::noinline]] void Ground::move_far(Mover& mover, const Vec& at) const {
  Site site = {at, mesh_.locate(at, mover.site.location.edge)};
  const double room = mesh_.water(site.triangle()) == none ? 0 : room_round(site);
  if (room <= 0) site = settle(at, site.location.edge);
  if (mesh_.water(site.triangle()) != mesh_.water(mover.site.triangle())) return;
  mover = {site, at, room > 0 ? 0.99 * room * room : 0};
}

// On the globe the coast as GEOS draws it may bulge out over the mesh's water.
double Ground::drawn_land_beyond(const Vec& foot, Index coast) const {
  if (!surface().round()) return 0;
  const Vec& a = mesh_.point(mesh_.start(coast));
  const Vec& b = mesh_.point(mesh_.end(coast));
  const Place from = mesh_.place(mesh_.start(coast));
  const Place to = mesh_.place(mesh_.end(coast));
  const double share = norm(foot - a) / norm(b - a);
  const Place drawn = {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
  const double bulge = leftness(a, b, surface().lift(drawn)) / norm(b - a);
  return bulge < doubt(foot, coast) ? bulge : 0;  // It is nonsense at the cut and at a pole.
}

// Steps out ever further: square to the coast, or else into the triangle, for a narrow inlet.
Site Ground::off_coast(const Vec& foot, Index coast) const {
  const Vec& a = mesh_.point(mesh_.start(coast));
  const Vec& b = mesh_.point(mesh_.end(coast));
  const Vec& c = mesh_.point(mesh_.start(previous(coast)));
  const double perimeter = norm(b - c) + norm(c - a) + norm(a - b);
  const Vec incentre =
      surface().onto((1 / perimeter) * (norm(b - c) * a + norm(c - a) * b + norm(a - b) * c));
  const Vec outward = cross(surface().round() ? foot : Vec{0, 0, 1}, b - a);
  const Vec inward = incentre - foot;

  const double least = hair(foot, coast);
  const double furthest = std::max(norm(inward), 2 * doubt(foot, coast));
  const double ashore = 0.99 * drawn_land_beyond(foot, coast);
  for (double step = least; step < furthest; step *= 2) {
    if (step < ashore) continue;
    for (const Vec& heading : {outward, inward}) {
      if (square(heading) == 0) continue;
      const Vec at = surface().onto(foot + (step / norm(heading)) * heading);
      const Site site = {at, mesh_.locate(at, coast)};
      if (is_afloat(site) && mesh_.nearest_coast(site, least / 2) == none) return site;
    }
  }
  // The water is a sliver with no room for a nudge. A vertex of it is on the coast exactly.
  const Index leaving = square(a - foot) < square(b - foot) ? coast : next(coast);
  return {mesh_.point(mesh_.start(leaving)), {leaving, Location::On::vertex}};
}

std::vector<Site> Ground::sites_of(Place place) const {
  const Vec at = surface().lift(place);
  std::vector<Site> sites = mesh_.sites_at(at);
  if (sites.empty()) sites.push_back(settle(at));
  return sites;
}

Place Ground::nearest_allowed(Place place) const {
  return standing_of(place) == Standing::allowed ? place : place_of(settle(surface().lift(place)));
}

Place Ground::place_of(const Site& site) const {
  const bool is_vertex = site.location.on == Location::On::vertex;
  return is_vertex ? mesh_.place(mesh_.start(site.location.edge)) : surface().drop(site.at);
}

}  // namespace tessom::geo
