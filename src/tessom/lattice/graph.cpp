#include "tessom/lattice/graph.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tessom/core/fail.h"
#include "tessom/core/matrix.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"

namespace tessom {
namespace {

constexpr std::size_t most_pivots = 48;

struct Pivots {
  std::vector<std::size_t> units;
  Matrix<float> lengths;  // From each unit to each pivot.
};

// Each pivot is the unit farthest from those before it.
Pivots spread_pivots(const Lattice& graph) {
  const std::size_t units = graph.units();
  Pivots pivots = {{}, Matrix<float>(units, std::min(units, most_pivots))};
  const double between_components = graph.breadth() + 1;
  std::vector<double> nearest(units, std::numeric_limits<double>::infinity());
  std::vector<double> squares(units);
  for (std::size_t pivot = 0; pivot < pivots.lengths.columns(); ++pivot) {
    pivots.units.push_back(
        static_cast<std::size_t>(std::ranges::max_element(nearest) - nearest.begin()));
    graph.squared_distances(pivots.units.back(), {0, units}, squares);
    for (std::size_t unit = 0; unit < units; ++unit) {
      pivots.lengths(unit, pivot) = static_cast<float>(
          std::isinf(squares[unit]) ? between_components : std::sqrt(squares[unit]));
      nearest[unit] = std::min(nearest[unit], squares[unit]);
    }
  }
  return pivots;
}

std::vector<Point> projected(const Matrix<float>& lengths) {
  const PrincipalAxes axes = principal_axes(Samples(lengths), 2);
  const double shrink = 1 / std::sqrt(static_cast<double>(lengths.columns()));
  Random random(0);
  std::vector<Point> positions(lengths.rows());
  for (std::size_t unit = 0; unit < positions.size(); ++unit) {
    // A nudge parts the units that the pivots cannot tell apart.
    positions[unit] = {1e-3 * random.uniform(), 1e-3 * random.uniform(), 0};
    for (std::size_t axis = 0; axis < axes.deviations.size(); ++axis) {
      for (std::size_t k = 0; k < lengths.columns(); ++k) {
        positions[unit][axis] +=
            shrink * (lengths(unit, k) - axes.mean[k]) * axes.directions(axis, k);
      }
    }
  }
  return positions;
}

// The weighted mean of the places where each neighbour and each pivot would have the unit be.
Point relaxed(const Lattice& graph, const Pivots& pivots, const std::vector<Point>& positions,
              std::size_t unit) {
  Point sum = {};
  double total = 0;
  const auto pull = [&](std::size_t other, double length) {
    const double dx = positions[unit][0] - positions[other][0];
    const double dy = positions[unit][1] - positions[other][1];
    const double stretch = length / std::max(std::sqrt(dx * dx + dy * dy), 1e-12);
    const double weight = 1 / length;
    sum[0] += weight * (positions[other][0] + stretch * dx);
    sum[1] += weight * (positions[other][1] + stretch * dy);
    total += weight;
  };
  for (const Unit neighbour : graph.neighbours(unit)) pull(neighbour, 1);
  for (std::size_t k = 0; k < pivots.units.size(); ++k) {
    if (pivots.lengths(unit, k) > 1) pull(pivots.units[k], pivots.lengths(unit, k));
  }
  return {sum[0] / total, sum[1] / total, 0};
}

// Places a graph in the plane so that straight distances follow path lengths: principal axes of
// the distances to a few pivots (Harel and Koren 2002), then steps that lower the stress.
std::vector<Point> lay_out(const Lattice& graph) {
  const Pivots pivots = spread_pivots(graph);
  std::vector<Point> positions = projected(pivots.lengths);
  for (int pass = 0; pass < 60; ++pass) {
    for (std::size_t unit = 0; unit < positions.size(); ++unit) {
      positions[unit] = relaxed(graph, pivots, positions, unit);
    }
  }
  return positions;
}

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
