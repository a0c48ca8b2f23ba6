#include "tessom/train/smoothing.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "search/targets.h"
#include "tessom/core/random.h"
#include "tessom/lattice/graph.h"
#include "tessom/lattice/grid.h"
#include "tessom/search/patch_paths.h"

namespace tessom::test {
namespace {

// A grid, a ring, a tree, a tangle, two separate parts, scattered positions and a wrapped strip.
std::vector<Lattice> irregular_lattices(Random& random) {
  constexpr Unit units = 150;
  std::vector<Link> tree;
  std::vector<Link> tangle = ring(units).links();
  std::vector<Point> scattered(units);
  for (Unit unit = 1; unit < units; ++unit) {
    tree.push_back({static_cast<Unit>(random.below(unit)), unit});
    tangle.push_back({static_cast<Unit>(random.below(unit)), unit});
    scattered[unit] = {random.uniform(), random.uniform(), random.uniform()};
  }
  std::vector<Link> parts = chain(units).links();
  parts.erase(parts.begin() + 40);
  return {graph(hexagonal(15, 10).links()),
          graph(ring(units).links()),
          graph(tree),
          graph(tangle),
          graph(parts),
          graph(tree, scattered),
          ring(units)};
}

// By Floyd and Warshall's algorithm, where D counts links.
Matrix<double> all_squares(const Lattice& lattice) {
  const std::size_t units = lattice.units();
  Matrix<double> lengths(units, units, HUGE_VAL);
  for (std::size_t a = 0; a < units; ++a) {
    for (std::size_t b = 0; b < units; ++b) {
      if (!lattice.uses_paths() || a == b) lengths(a, b) = lattice.distance(a, b);
      if (lattice.uses_paths() && lattice.linked(a, b)) lengths(a, b) = 1;
    }
  }
  double* const table = lengths.values().data();
  for (std::size_t via = 0; lattice.uses_paths() && via < units; ++via) {
    for (std::size_t a = 0; a < units; ++a) {
      for (std::size_t b = 0; b < units; ++b) {
        const double length = table[a * units + via] + table[via * units + b];
        if (length < table[a * units + b]) table[a * units + b] = length;
      }
    }
  }
  for (double& length : lengths.values()) length *= length;
  return lengths;
}

void expect_plain_sums(const Lattice& lattice, Matrix<double> weights,
                       const Neighbourhood& neighbourhood, const Matrix<double>& totals) {
  neighbourhood.weigh(weights.values());
  Matrix<double> sums = totals;
  Smoothing(lattice, 1).apply(neighbourhood, sums);
  for (std::size_t unit = 0; unit < lattice.units(); ++unit) {
    for (std::size_t k = 0; k < totals.columns(); ++k) {
      double sum = 0;
      for (std::size_t i = 0; i < lattice.units(); ++i) sum += weights(unit, i) * totals(i, k);
      ASSERT_NEAR(sums(unit, k), sum, 1e-8 * std::abs(sum));
    }
  }
  Matrix<double> shared = totals;
  Smoothing(lattice, 3).apply(neighbourhood, shared);
  EXPECT_EQ(shared, sums);
}

TEST(Smoothing, GivesThePlainSumsOnAnyGraph) {
  Random random(1);
  for (const Lattice& lattice : irregular_lattices(random)) {
    // One column is everywhere, one nowhere, and one must come from far away.
    Matrix<double> totals(lattice.units(), 3);
    for (std::size_t unit = 0; unit < lattice.units(); unit += 1 + random.below(2)) {
      totals(unit, 0) = random.uniform() - 0.5;
    }
    const Matrix<double> squares = all_squares(lattice);
    for (const double lone_total : {0.0, 1e6}) {
      totals(7, 2) = lone_total;
      for (const Kernel kernel : {Kernel::gaussian, Kernel::bubble, Kernel::exponential}) {
        for (const double sigma : {0.7, 2.0, 50.0}) {
          expect_plain_sums(lattice, squares, {kernel, sigma, 600}, totals);
        }
      }
    }
  }
}

template <class Length>
void expect_shortest_paths(const Lattice& lattice, const Matrix<double>& squares, double reach) {
  const std::vector<Unit> starts = {3, 4, 5, 70, 149};
  PatchPaths<Length> paths(lattice);
  paths.find(starts, reach);
  for (Unit unit = 0; unit < lattice.units(); ++unit) {
    for (std::size_t i = 0; i < starts.size(); ++i) {
      const double length = std::sqrt(squares(starts[i], unit));
      const double found = paths.lengths_to(unit).from_start[i];
      ASSERT_EQ(std::min(found, reach + 1), std::min(length, reach + 1));
    }
  }
}

TEST(PatchPaths, AreTheShortestOnEveryTarget) {
  Random random(2);
  for (const Lattice& lattice : irregular_lattices(random)) {
    if (!lattice.uses_paths()) continue;
    const Matrix<double> squares = all_squares(lattice);
    on_every_target([&] {
      for (const double reach : {0, 4, 1000}) {
        expect_shortest_paths<std::int16_t>(lattice, squares, reach);
        expect_shortest_paths<std::int32_t>(lattice, squares, reach);
      }
    });
  }
}

}  // namespace
}  // namespace tessom::test
