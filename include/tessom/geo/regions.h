// Forbidden regions as plain numbers: what a file gave, and what a model stores.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tessom/core/choice.h"

namespace tessom {

enum class Coordinates : std::uint8_t { planar, lonlat };
TESSOM_NAMES(Coordinates, "planar", "lonlat")

// For lonlat, x is the longitude and y the latitude, in degrees.
struct Place {
  double x = 0;
  double y = 0;

  bool operator==(const Place&) const = default;
};

// It begins empty.
struct Box {
  Place least = {HUGE_VAL, HUGE_VAL};
  Place greatest = {-HUGE_VAL, -HUGE_VAL};

  // Widens it to hold the place. A missing value changes nothing.
  void add(Place at) {
    least = {std::min(least.x, at.x), std::min(least.y, at.y)};
    greatest = {std::max(greatest.x, at.x), std::max(greatest.y, at.y)};
  }
  bool is_apart_from(const Box& other) const {
    return greatest.x < other.least.x || other.greatest.x < least.x || greatest.y < other.least.y ||
           other.greatest.y < least.y;
  }
};

// In either direction, with or without its first place repeated at the end.
using Ring = std::vector<Place>;

// The outline, then the holes. An edge is straight in x and y, as a GIS draws it.
using Polygon = std::vector<Ring>;

// The polygons may overlap or be invalid. Equal values give identical Barriers.
struct Regions {
  Coordinates coordinates = Coordinates::planar;
  std::vector<Polygon> forbid = {};
  std::vector<Polygon> within = {};  // If there are any, all that is outside them is forbidden.

  bool operator==(const Regions&) const = default;
};

inline constexpr std::size_t most_region_vertices = 5'000'000;
inline constexpr double largest_coordinate = 1e15;

// Longitudes may run from -360 to 360, so that data from 0 to 360 needs no conversion.
bool in_range(Place place, Coordinates coordinates);

// Throws for a place out of range. The message starts with `what`, such as "row 7".
void check(Place place, Coordinates coordinates, std::string_view what);

// A row with either coordinate NaN has no place.
bool has_missing(Place place);

// Checks each row that has no missing value.
void check_rows(std::span<const Place> rows, Coordinates coordinates);

// Throws for no polygons, too many vertices, or a vertex out of range.
void check(const Regions& regions);

std::size_t vertices_in(const std::vector<Polygon>& polygons);

}  // namespace tessom
