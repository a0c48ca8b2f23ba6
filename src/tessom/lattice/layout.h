// Places a graph in the plane so that straight distances follow path lengths: principal axes of
// the distances to a few pivots (Harel and Koren 2002), then steps that lower the stress.
#pragma once

#include <vector>

#include "tessom/lattice/lattice.h"

namespace tessom {

std::vector<Point> lay_out(const Lattice& graph);

}  // namespace tessom
