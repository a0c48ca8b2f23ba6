#include "tessom/geo/regions.h"

#include <cmath>

#include "tessom/core/fail.h"

namespace tessom {

bool in_range(Place place, Coordinates coordinates) {
  // Published world files overshoot the poles by a rounding error.
  constexpr double overshoot = 1e-6;
  if (coordinates == Coordinates::planar) {
    return std::abs(place.x) <= largest_coordinate && std::abs(place.y) <= largest_coordinate;
  }
  return std::abs(place.x) <= 360 + overshoot && std::abs(place.y) <= 90 + overshoot;
}

void check(Place place, Coordinates coordinates, std::string_view what) {
  if (in_range(place, coordinates)) return;
  if (coordinates == Coordinates::planar) {
    fail("{} is at ({}, {}); coordinates must be numbers of size {:g} at most", what, place.x,
         place.y, largest_coordinate);
  }
  const bool longitude_fits = in_range({place.x, 0}, coordinates);
  fail(
      "{} has the {} {}, which is not from -{} to {}; check that longitude comes first, or use "
      "⟦coordinates=planar⟧ for projected data",
      what, longitude_fits ? "latitude" : "longitude", longitude_fits ? place.y : place.x,
      longitude_fits ? 90 : 360, longitude_fits ? 90 : 360);
}

bool has_missing(Place place) {
  return std::isnan(place.x) || std::isnan(place.y);
}

void check_rows(std::span<const Place> rows, Coordinates coordinates) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (has_missing(rows[row]) || in_range(rows[row], coordinates)) continue;
    check(rows[row], coordinates, fmt::format("row {}", row + 1));
  }
}

void check(const Regions& regions) {
  const std::size_t vertices = vertices_in(regions.forbid) + vertices_in(regions.within);
  if (vertices == 0) fail("the regions have no polygons");
  if (vertices > most_region_vertices) {
    fail("the regions have {} vertices and the limit is {}; clip or simplify them", vertices,
         most_region_vertices);
  }
  for (const auto* polygons : {&regions.forbid, &regions.within}) {
    for (const Polygon& polygon : *polygons) {
      for (const Ring& ring : polygon) {
        for (const Place place : ring) check(place, regions.coordinates, "a vertex of the regions");
      }
    }
  }
}

std::size_t vertices_in(const std::vector<Polygon>& polygons) {
  std::size_t count = 0;
  for (const Polygon& polygon : polygons) {
    for (const Ring& ring : polygon) count += ring.size();
  }
  return count;
}

}  // namespace tessom
