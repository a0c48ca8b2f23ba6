// The polygon that a unit of a regular lattice sits in.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/lattice/lattice.h"

namespace tessom {

// Its corners in order. Units of a chain, a ring or a cubic lattice sit in squares.
std::vector<Point> tile(const Shape& shape, std::size_t unit);

}  // namespace tessom
