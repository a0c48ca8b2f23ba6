// The sides of a regular lattice, from a number of units.
#pragma once

#include <cstddef>

#include "tessom/lattice/shape.h"

namespace tessom {

// About `units` units, on a lattice that is about `aspect` times as wide as it is high.
Shape shape_near(LatticeKind kind, Wrap wrap, std::size_t units, double aspect);

// Exactly `units` units, as square as can be. Where only a thin strip has that many, as with a
// prime, the nearest number that makes a proper map.
Shape shape_with(LatticeKind kind, Wrap wrap, std::size_t units);

}  // namespace tessom
