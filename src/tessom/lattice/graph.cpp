#include "tessom/lattice/graph.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/lattice/layout.h"

namespace tessom {
namespace {

Lattice::Parts checked_parts(const std::vector<Link>& links, const std::vector<Point>& positions) {
  if (links.empty()) fail("the graph has no edges");
  for (const auto& [a, b] : links) {
    if (a == b) fail("the graph links unit {} to itself", a);
    if (std::max(a, b) >= positions.size()) {
      fail("the graph links unit {}, but has only {} positions; units count from 0", std::max(a, b),
           positions.size());
    }
  }
  for (const Point& position : positions) {
    if (!std::ranges::all_of(position, [](double x) { return std::abs(x) < 1e15; })) {
      fail("the graph has a position beyond the limit of 1e15");
    }
  }
  const Sides sides = {positions.size(), 1, 1};
  checked_units(sides);
  return {.shape = {LatticeKind::graph, sides, Wrap::none}, .positions = positions, .links = links};
}

Lattice graph_without_positions(const std::vector<Link>& links) {
  std::size_t units = 1;
  for (const auto& [a, b] : links) units = std::max(units, std::size_t{std::max(a, b)} + 1);
  const Lattice unplaced = laid_out_graph(links, std::vector<Point>(checked_units({units, 1, 1})));
  for (std::size_t unit = 0; unit < units; ++unit) {
    if (unplaced.neighbours(unit).empty()) {
      fail("no edge of the graph reaches unit {}; units count from 0, with none left out", unit);
    }
  }
  return laid_out_graph(links, lay_out(unplaced));
}

}  // namespace

Unit unit_numbered(double value) {
  if (!(value >= 0 && value < most_units) || value != std::floor(value)) {
    fail("{} is not a unit; units are whole numbers from 0 to {}", value, most_units - 1);
  }
  return static_cast<Unit>(value);
}

Lattice laid_out_graph(const std::vector<Link>& links, const std::vector<Point>& positions) {
  Lattice::Parts parts = checked_parts(links, positions);
  parts.uses_paths = true;
  return Lattice(parts);
}

Lattice graph(const std::vector<Link>& links, const std::vector<Point>& positions) {
  if (positions.empty()) return graph_without_positions(links);
  Lattice::Parts parts = checked_parts(links, positions);
  const Lattice unscaled(parts);
  parts.links = unscaled.links();  // Each once.
  double total = 0;
  for (const auto& [a, b] : parts.links) total += unscaled.distance(a, b);
  parts.link_length = total / static_cast<double>(parts.links.size());
  if (parts.link_length < 1e-15) fail("the graph's linked units are all at the same position");
  return Lattice(parts);
}

}  // namespace tessom
