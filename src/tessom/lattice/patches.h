// A lattice cut into small groups of units that lie close together.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/lattice/lattice.h"

namespace tessom {

// Every unit once. Each `size` of them in turn are a patch, in rising order.
std::vector<Unit> units_by_patch(const Lattice& lattice, std::size_t size);

}  // namespace tessom
