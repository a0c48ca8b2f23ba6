#include "tessom/lattice/grid.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/lattice/tiling.h"

namespace tessom {
namespace {

using GridCell = std::array<std::ptrdiff_t, 3>;

GridCell cell_of(std::size_t unit, const Sides& sides) {
  return {static_cast<std::ptrdiff_t>(unit % sides[0]),
          static_cast<std::ptrdiff_t>(unit / sides[0] % sides[1]),
          static_cast<std::ptrdiff_t>(unit / (sides[0] * sides[1]))};
}

// The unit in a cell that may lie one step outside the map.
std::optional<Unit> unit_in(const GridCell& cell, const Sides& sides, const Point& period) {
  std::ptrdiff_t unit = 0;
  for (const std::size_t axis : {2U, 1U, 0U}) {
    const auto side = static_cast<std::ptrdiff_t>(sides[axis]);
    if (period[axis] == 0 && (cell[axis] < 0 || cell[axis] >= side)) return std::nullopt;
    unit = unit * side + (cell[axis] + side) % side;
  }
  return static_cast<Unit>(unit);
}

Point position_of(const Tiling& tiling, const GridCell& cell) {
  Point position = tiling.position(cell[0], cell[1]);
  position[2] = static_cast<double>(cell[2]);
  return position;
}

std::vector<std::string> nearest_even_sizes(const Shape& shape) {
  const Sides repeat = tiling_of(shape).repeat;
  const auto wrapped = wrapped_axes(shape);
  std::vector<std::string> sizes;
  for (const unsigned round_up : {0U, 1U, 2U, 3U}) {  // A bit for each axis.
    Shape other = shape;
    for (const std::size_t axis : {0U, 1U}) {
      if (!wrapped[axis]) continue;
      const std::size_t extra = (round_up >> axis & 1U) * (repeat[axis] - 1);
      other.sides[axis] =
          std::max<std::size_t>((shape.sides[axis] + extra) / repeat[axis], 1) * repeat[axis];
    }
    if (std::ranges::count(sizes, size_text(other)) == 0) sizes.push_back(size_text(other));
  }
  return sizes;
}

Shape checked(Shape shape) {
  const std::size_t units = checked_units(shape.sides);
  if (shape.kind == LatticeKind::graph) fail("a graph lattice needs its links, from a graph file");
  if (shape.kind == LatticeKind::ring || shape.kind == LatticeKind::chain) {
    const bool closed = shape.kind == LatticeKind::ring || shape.wrap != Wrap::none;
    return closed ? Shape{LatticeKind::ring, {units, 1, 1}, Wrap::cylinder}
                  : Shape{LatticeKind::chain, {units, 1, 1}, Wrap::none};
  }
  if (shape.sides[2] > 1 && shape.kind != LatticeKind::cubic) {
    fail("a {} lattice has two sides, such as 13x9; three need ⟦lattice=cubic⟧",
         name_of(shape.kind));
  }
  if (!tiles_evenly(shape)) {
    fail("a {} does not tile; the nearest sizes that do are {}", describe(shape),
         joined(nearest_even_sizes(shape)));
  }
  return shape;
}

// Two units are linked exactly when they are 1 apart, which only those in touching cells can be.
void add_links(std::size_t unit, const Tiling& tiling, Lattice::Parts& parts) {
  const GridCell cell = cell_of(unit, parts.shape.sides);
  const Point& here = parts.positions[unit];
  for (std::ptrdiff_t step = 0; step < 27; ++step) {
    const GridCell other = {cell[0] + step % 3 - 1, cell[1] + step / 3 % 3 - 1,
                            cell[2] + step / 9 - 1};
    const std::optional<Unit> neighbour = unit_in(other, parts.shape.sides, parts.period);
    if (!neighbour || *neighbour <= unit) continue;
    const Point there = position_of(tiling, other);
    const double apart = std::hypot(there[0] - here[0], there[1] - here[1], there[2] - here[2]);
    if (std::abs(apart - 1) < lattice_tolerance) {
      parts.links.push_back({static_cast<Unit>(unit), *neighbour});
    }
  }
}

}  // namespace

Lattice grid(Shape shape) {
  shape = checked(shape);
  const Tiling tiling = tiling_of(shape);
  Lattice::Parts parts;
  parts.shape = shape;
  const auto wrapped = wrapped_axes(shape);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!wrapped[axis]) continue;
    GridCell beyond = {};
    beyond[axis] = static_cast<std::ptrdiff_t>(shape.sides[axis]);
    parts.period[axis] = position_of(tiling, beyond)[axis] - position_of(tiling, {})[axis];
  }
  const std::size_t units = checked_units(shape.sides);
  for (std::size_t unit = 0; unit < units; ++unit) {
    parts.positions.push_back(position_of(tiling, cell_of(unit, shape.sides)));
    add_links(unit, tiling, parts);
  }
  return Lattice(parts);
}

}  // namespace tessom
