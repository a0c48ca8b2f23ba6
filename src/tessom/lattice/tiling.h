// Where each tiling puts its units (López-Rubio and Díaz Ramos 2014). Links, periods and tiles
// are all derived from this one place.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/lattice/lattice.h"

namespace tessom {

struct Tiling {
  // Defined for every column and row, also those beyond the map.
  Point (*position)(std::ptrdiff_t column, std::ptrdiff_t row);

  // The pattern repeats after this many columns, rows and layers.
  Sides repeat;
};

// A shape that is one unit wide is a straight chain, whatever its kind.
Tiling tiling_of(const Shape& shape);

// Whether it is a grid that is one unit wide, as a ring is too.
bool is_chain(const Shape& shape);

// Which axes join their two ends. A chain that wraps does so along its length.
std::array<bool, 3> wrapped_axes(const Shape& shape);

// Whether the pattern meets itself at every seam.
bool tiles_evenly(const Shape& shape);

// The corners, in order, of the polygon that a unit sits in. Units of a chain, a ring or a cubic
// lattice sit in squares.
std::vector<Point> tile(const Shape& shape, std::size_t unit);

}  // namespace tessom
