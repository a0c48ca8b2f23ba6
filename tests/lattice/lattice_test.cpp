#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/checks.h"
#include "tessom/lattice/graph.h"
#include "tessom/lattice/grid.h"
#include "tessom/lattice/sizing.h"
#include "tessom/lattice/tiling.h"

namespace tessom::test {
namespace {

struct TilingFacts {
  LatticeKind kind;
  std::size_t links;
  double tile_area;
};

constexpr double root3 = std::numbers::sqrt3;
constexpr std::array<TilingFacts, 5> tilings = {{{LatticeKind::square, 4, 1},
                                                 {LatticeKind::hexagonal, 6, root3 / 2},
                                                 {LatticeKind::triangular, 3, 3 * root3 / 4},
                                                 {LatticeKind::cairo, 5, (2 + root3) / 4},
                                                 {LatticeKind::prismatic, 5, (2 + root3) / 4}}};

std::size_t from_to(std::size_t least, std::size_t most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

Shape any_shape() {
  const auto wrap = static_cast<Wrap>(from_to(0, 2));
  const auto side = [&] { return wrap == Wrap::none ? from_to(1, 7) : 4 * from_to(1, 2); };
  if (from_to(0, 5) == 0) return {LatticeKind::cubic, {side(), side(), from_to(3, 4)}, wrap};
  return {tilings.at(from_to(0, 4)).kind, {side(), side(), 1}, wrap};
}

double distance_over_copies(const Lattice& lattice, std::size_t a, std::size_t b) {
  double square = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double apart = lattice.position(a)[axis] - lattice.position(b)[axis];
    const double period = lattice.period()[axis];
    square += std::pow(
        std::min({std::abs(apart), std::abs(apart - period), std::abs(apart + period)}), 2);
  }
  return std::sqrt(square);
}

RC_GTEST_PROP(Lattice, UnitsAreLinkedExactlyWhenOneApart, ()) {
  const Lattice lattice = grid(any_shape());
  const std::size_t a = from_to(0, lattice.units() - 1);
  const double radius = static_cast<double>(from_to(0, 8)) / 2;
  const UnitRange near = lattice.around(a, radius);
  for (std::size_t b = 0; b < lattice.units(); ++b) {
    const double apart = distance_over_copies(lattice, a, b);
    RC_ASSERT(std::abs(lattice.distance(a, b) - apart) < 1e-12);
    RC_ASSERT(lattice.linked(a, b) == (std::abs(apart - 1) < 1e-9));
    RC_ASSERT(a == b || apart > 1 - 1e-9);
    RC_ASSERT(apart > radius + 1e-10 || (b >= near.first && b < near.last));
  }
}

TEST(Lattice, EveryUnitOfATorusHasItsTilingsLinks) {
  for (const TilingFacts& facts : tilings) {
    const Lattice torus = grid({facts.kind, {6, 8, 1}, Wrap::torus});
    for (std::size_t unit = 0; unit < torus.units(); ++unit) {
      EXPECT_EQ(torus.neighbours(unit).size(), facts.links) << name_of(facts.kind);
    }
  }
  EXPECT_EQ(cubic(3, 4, 5, Wrap::torus).links().size(), 3 * 60);
  EXPECT_EQ(chain(7).links().size(), 6);
  EXPECT_EQ(ring(7).links().size(), 7);
  EXPECT_EQ(ring(7).distance(1, 6), 2);
}

TEST(Lattice, TilesHaveTheirTilingsSidesAndArea) {
  for (const TilingFacts& facts : tilings) {
    for (std::size_t unit = 0; unit < 20; ++unit) {
      const std::vector<Point> corners = tile({facts.kind, {4, 5, 1}}, unit);
      double area = 0;
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point& next = corners[(i + 1) % corners.size()];
        area += (corners[i][0] * next[1] - corners[i][1] * next[0]) / 2;
      }
      EXPECT_EQ(corners.size(), facts.links);
      EXPECT_NEAR(area, facts.tile_area, 1e-12) << name_of(facts.kind);
    }
  }
}

RC_GTEST_PROP(Sizing, ChosenSizesTile, ()) {
  const Shape asked = any_shape();
  const std::size_t units = from_to(1, 600);
  const auto near =
      static_cast<double>(grid(shape_near(asked.kind, asked.wrap, units, 1.5)).units());
  RC_ASSERT(std::abs(near - static_cast<double>(units)) < 8 + 0.25 * near);
  RC_ASSERT(grid(shape_with(asked.kind, asked.wrap, units)).units() > 0U);
}

TEST(Sizing, ANumberOfUnitsIsAsSquareAsCanBe) {
  EXPECT_EQ(size_text(shape_with(LatticeKind::hexagonal, Wrap::none, 100)), "10x10");
  EXPECT_EQ(size_text(shape_with(LatticeKind::square, Wrap::none, 96)), "12x8");
  EXPECT_EQ(size_text(shape_with(LatticeKind::cubic, Wrap::none, 729)), "9x9x9");
}

TEST(Graph, WithoutPositionsDistanceCountsLinks) {
  const Lattice star = graph({{0, 1}, {0, 2}, {0, 3}, {3, 4}, {5, 6}});
  EXPECT_EQ(star.distance(1, 2), 2);
  EXPECT_EQ(star.distance(1, 4), 3);
  EXPECT_TRUE(std::isinf(star.distance(0, 5)));
}

TEST(Graph, WithPositionsDistanceIsInMeanLinks) {
  const Lattice corner = graph({{0, 1}, {1, 2}}, {{0, 0, 0}, {30, 0, 0}, {30, 40, 0}});
  EXPECT_DOUBLE_EQ(corner.distance(0, 2), 50.0 / 35);
}

TEST(Graph, FaultsInAFileAreNamed) {
  const Folder folder;
  const auto read = [&](const std::string& text) {
    return [&folder, text] { read_graph(folder.write("graph", text)); };
  };
  EXPECT_EQ(read_graph(folder.write("graph", "from,to\r\n0,1\r\n1,2 # last\r\n")).units(), 3);
  EXPECT_TRUE(fails_with("line 2", read("0 1\n1 two\n")));
  EXPECT_TRUE(fails_with("units count from 0", read("1 2\n2 3\n")));
  EXPECT_TRUE(fails_with("to itself", read("0 0\n")));
  EXPECT_TRUE(fails_with("limit for nesting", read("{\"edges\":" + std::string(1000, '['))));
}

}  // namespace
}  // namespace tessom::test
