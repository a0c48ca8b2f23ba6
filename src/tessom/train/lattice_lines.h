// A regular lattice's units lie on a few lines along x, and at a few places along those. A Gaussian
// is the product of one between places and one between lines, which are far fewer than the units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/lattice/lattice.h"

namespace tessom {

// Units, grouped by their positions on some of the axes. The groups are in rising order.
struct UnitGroups {
  std::vector<std::vector<Unit>> members;
  std::vector<std::uint32_t> group_of;
  Matrix<double> squared_distances;

  std::size_t size() const { return members.size(); }
};

struct LatticeLines {
  UnitGroups lines;
  UnitGroups places;
};

// Nothing where D counts links, where the units are scattered, or for a strip so long that the
// tables would not be small.
std::optional<LatticeLines> lines_of(const Lattice& lattice);

}  // namespace tessom
