#include "tessom/geo/path.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "geo/judge.h"
#include "support/checks.h"
#include "tessom/geo/atlas.h"
#include "tessom/geo/nearest_by_path.h"
#include "tessom/geo/path_finder.h"
#include "tessom/geo/region_file.h"

namespace tessom {
namespace {

using test::box;
using test::fails_with;
using test::random_place;

constexpr double no_path = std::numeric_limits<double>::infinity();
constexpr Coordinates lonlat = Coordinates::lonlat;
const Polygon q = box(0, 0, 2, 2);

double length_of(Router& router, Place from, Place to) {
  const std::optional<Path> path = router.route(from, to);
  if (!path) return no_path;
  return path->length;
}

double length_of(const Regions& regions, Place from, Place to) {
  Router router{Barriers(regions)};
  return length_of(router, from, to);
}

double drawn_length(const Path& path, Coordinates coordinates) {
  double sum = 0;
  for (std::size_t i = 1; i < path.places.size(); ++i) {
    sum += straight_distance(path.places[i - 1], path.places[i], coordinates);
  }
  return sum;
}

// The plainest method: grow the polygons by a hair, which shuts seams and contacts, join every two
// corners that no edge comes between, and relax the joins until nothing changes.
class NaiveGraph {
 public:
  explicit NaiveGraph(const std::vector<Polygon>& scene)
      : walls_(grown(scene, 1e-9)), judge_(grown(scene, 2e-9)) {
    for (const Polygon& polygon : grown(scene, 3e-9)) {
      for (const Ring& ring : polygon) {
        std::copy_if(ring.begin() + 1, ring.end(), std::back_inserter(nodes_),
                     [&](Place node) { return !judge_.is_inside(node); });
      }
    }
    for (const Place a : nodes_) {
      for (const Place b : nodes_) joins_.push_back(join(a, b));
    }
  }

  double length(Place from, Place to) const {
    const std::size_t count = nodes_.size();
    std::vector<double> lengths(count, no_path);
    const std::vector<Place> ends = stand_ins(to);
    double best = no_path;
    for (const Place start : stand_ins(from)) {
      for (const Place end : ends) best = std::min(best, join(start, end));
      for (std::size_t i = 0; i < count; ++i) {
        lengths[i] = std::min(lengths[i], join(start, nodes_[i]));
      }
    }
    for (std::vector<double> before; before != lengths;) {
      before = lengths;
      for (std::size_t i = 0; i < joins_.size(); ++i) {
        lengths[i % count] = std::min(lengths[i % count], lengths[i / count] + joins_[i]);
      }
    }
    for (const Place end : ends) {
      for (std::size_t i = 0; i < count; ++i) {
        best = std::min(best, lengths[i] + join(nodes_[i], end));
      }
    }
    return best;
  }

 private:
  static std::vector<Polygon> grown(const std::vector<Polygon>& scene, double hair) {
    std::vector<Polygon> all;
    for (const Polygon& convex : scene) {
      const Ring& ring = convex[0];
      const double winding = turn(ring[0], ring[1], ring[2]) > 0 ? hair : -hair;
      const auto normal = [&](std::size_t edge) {
        const Place a = ring[edge % ring.size()];
        const Place b = ring[(edge + 1) % ring.size()];
        const double size = std::hypot(b.x - a.x, b.y - a.y);
        return Place{(b.y - a.y) / size, (a.x - b.x) / size};
      };
      Ring& mitred = all.emplace_back(1)[0];
      for (std::size_t i = 1; i <= ring.size() + 1; ++i) {
        const Place m = normal(i - 1);
        const Place n = normal(i);
        const double out = winding / (1 + m.x * n.x + m.y * n.y);
        const Place at = ring[i % ring.size()];
        mitred.push_back({at.x + out * (m.x + n.x), at.y + out * (m.y + n.y)});
      }
    }
    return all;
  }

  static double turn(Place a, Place b, Place c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  }

  double join(Place a, Place b) const {
    for (const Polygon& polygon : walls_) {
      const Place* const last = &polygon[0].back();
      for (const Place* c = polygon[0].data(); c != last; ++c) {
        if ((turn(a, b, c[0]) > 0) != (turn(a, b, c[1]) > 0) &&
            (turn(c[0], c[1], a) > 0) != (turn(c[0], c[1], b) > 0)) {
          return no_path;
        }
      }
    }
    return std::hypot(b.x - a.x, b.y - a.y);
  }

  // An end on a boundary is now inside, so it steps into each stretch of water next to it.
  std::vector<Place> stand_ins(Place end) const {
    if (!judge_.is_inside(end)) return {end};
    std::vector<double> angles = {-std::numbers::pi, std::numbers::pi};
    for (const Polygon& polygon : walls_) {
      const Ring& ring = polygon[0];
      for (std::size_t i = 1; i < ring.size(); ++i) {
        if (std::abs(turn(ring[i - 1], ring[i], end)) > 1e-6) continue;
        for (const Place at : {ring[i - 1], ring[i]}) {
          angles.push_back(std::atan2(at.y - end.y, at.x - end.x));
        }
      }
    }
    std::sort(angles.begin(), angles.end());
    std::vector<Place> found;
    for (std::size_t i = 1; i < angles.size(); ++i) {
      const double angle = (angles[i - 1] + angles[i]) / 2;
      const Place near = {end.x + 2e-6 * std::cos(angle), end.y + 2e-6 * std::sin(angle)};
      if (!judge_.is_inside(near)) found.push_back(near);
    }
    return found;
  }

  std::vector<Polygon> walls_;
  test::Judge judge_;
  std::vector<Place> nodes_;
  std::vector<double> joins_;
};

Place random_end(Random& random, bool on_grid) {
  const Place at = random_place(random, {-1, -1}, {9, 9});
  if (!on_grid) return at;
  const double steps = random.below(2) == 0 ? 1 : 2;
  return {std::round(at.x * steps) / steps, std::round(at.y * steps) / steps};
}

bool agree(double a, double b, double tolerance) {
  return a == b || std::abs(a - b) <= tolerance;
}

TEST(Path, HasTheKnownLengthsRoundASquare) {
  EXPECT_NEAR(length_of({.forbid = {q}}, {-1, -1}, {3, 3}), 6.324555, 1e-6);
  EXPECT_NEAR(length_of({.forbid = {q}}, {0, 1}, {3, 1}), 4.414214, 1e-6);
  EXPECT_EQ(length_of({.forbid = {q}}, {-1, 0}, {3, 0}), 4);
  EXPECT_EQ(length_of({.forbid = {q}}, {0, 0}, {2, 2}), 4);
  EXPECT_EQ(length_of({.forbid = {q}}, {0, 1}, {0, 1}), 0);
  EXPECT_NEAR(length_of({.forbid = {q, box(1, 0, 3, 2)}}, {-1, 1}, {4, 1}), 5.828427, 1e-6);
}

TEST(Path, DoesNotDependOnHowTheSquareIsWritten) {
  const std::vector<std::vector<Polygon>> squares = {
      {q},
      {box(0, 0, 2, 1), box(0, 1, 2, 2)},
      {box(0, 0, 1, 2), box(1, 0, 2, 2)},
      {{{{0, 0}, {2, 0}, {2, 2}}}, {{{0, 0}, {2, 2}, {0, 2}}}},
      {{{{0, 0}, {2, 0}, {2, 0}, {2, 2}, {0, 2}, {0, 0}}}},
      {{{{0, 0}, {0, 2}, {2, 2}, {2, 0}}}},
      {q, q}};
  for (const auto& square : squares) {
    EXPECT_NEAR(length_of({.forbid = square}, {-1, 1}, {3, 1}), 4.828427, 1e-6);
    EXPECT_NEAR(length_of({.forbid = square}, {-1, -1}, {3, 3}), 6.324555, 1e-6);
  }
  constexpr double far = 5e6;
  EXPECT_NEAR(length_of({.forbid = {box(far, far, far + 2, far + 2)}}, {far - 1, far + 1},
                        {far + 3, far + 1}),
              4.828427, 1e-6);
}

TEST(Path, DoesNotLeadIntoAHoleOrARegion) {
  const Regions moat = {.forbid = {{box(-3, -3, 5, 5)[0], q[0]}}};
  EXPECT_EQ(length_of(moat, {-4, 0}, {1, 1}), no_path);
  EXPECT_EQ(length_of(moat, {-4, 0}, {-1, -1}), no_path);
  EXPECT_EQ(length_of(moat, {0, 1}, {2, 1}), 2);
}

TEST(Path, DoesNotPassAPointOfContactOrARoundedSeam) {
  EXPECT_NEAR(length_of({.forbid = {q, box(2, 2, 4, 4)}}, {1, 3}, {3, 1}), 4 + std::sqrt(8), 1e-12);
  EXPECT_GT(
      length_of({.forbid = {box(0, 0, 0.3, 2), box(0.1 + 0.2, 0, 1, 2)}}, {0.3, -1}, {0.3, 3}),
      4.05);
  const Polygon spike = {{{1, 60}, {2, 63}, {0, 63}}};
  EXPECT_GT(length_of({lonlat, {box(-5, 55, 7, 60), spike}}, {0, 60.1}, {2, 60.1}), 600);
}

TEST(Path, StaysWithinAndOutAtOnce) {
  const Polygon ell = {{{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 4}, {0, 4}}};
  EXPECT_EQ(length_of({.within = {ell}}, {4, 1}, {1, 4}), 6);
  EXPECT_EQ(length_of({.within = {ell}}, {4, 1}, {5, 5}), no_path);
  EXPECT_EQ(length_of({.forbid = {box(2, 0, 3, 1)}, .within = {ell}}, {4, 1}, {1, 4}), no_path);
  EXPECT_EQ(length_of({.within = {q, box(2, 2, 4, 4)}}, {1, 1}, {3, 3}), no_path);
  EXPECT_EQ(length_of({.within = {q, box(2, 0, 4, 2)}}, {1, 1}, {3, 1}), 2);
}

RC_GTEST_PROP(Path, IsAsLongAsInANaiveGraph, ()) {
  Random random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
  const bool on_grid = random.below(3) > 0;
  const std::vector<Polygon> scene = test::random_scene(random, on_grid);
  const NaiveGraph naive(scene);
  Router router{Barriers({.forbid = scene})};
  for (int i = 0; i < 6; ++i) {
    const Place from = random_end(random, on_grid);
    const Place to = random_end(random, on_grid);
    const std::optional<Path> path = router.route(from, to);
    const double expected = naive.length(from, to);
    RC_LOG() << from.x << ' ' << from.y << " to " << to.x << ' ' << to.y << ": " << expected
             << ", found " << (path ? path->length : no_path) << '\n';
    RC_ASSERT(agree(path ? path->length : no_path, expected, 1e-5));
    if (path) RC_ASSERT(agree(drawn_length(*path, Coordinates::planar), path->length, 1e-9));
  }
}

// The small budgets run out at once, or between one search and the next.
RC_GTEST_PROP(Path, IsAsLongOnAnyBudget, ()) {
  Random random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
  const bool on_grid = random.below(3) > 0;
  const Coordinates coordinates = random.below(4) == 0 ? lonlat : Coordinates::planar;
  const auto chart =
      std::make_shared<geo::Ground>(Regions{coordinates, test::random_scene(random, on_grid)});
  std::vector<geo::Site> sites;
  while (sites.size() < 6) sites.push_back(chart->sites_of(random_end(random, on_grid)).back());
  const auto lengths_on = [&](std::optional<std::size_t> budget) {
    geo::PathFinder path_finder(chart, budget);
    std::vector<geo::Target> targets;
    targets.reserve(sites.size());
    for (const geo::Site& site : sites) targets.push_back({site});
    std::vector<double> lengths;
    for (const geo::Site& site : sites) {
      path_finder.start_from(site);
      for (geo::Target& target : targets) lengths.push_back(path_finder.way(target).length);
    }
    return lengths;
  };
  const std::vector<double> expected = lengths_on({});
  for (const std::size_t budget : {0, 300, 1000, 3000}) RC_ASSERT(lengths_on(budget) == expected);
  chart->all_tangents(1);
  RC_ASSERT(lengths_on({}) == expected);
}

// A small scene on the equator is almost flat, and the cut at ±180° runs through this one.
RC_GTEST_PROP(Path, IsTheSameOnASmallPatchOfTheGlobe, ()) {
  Random random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
  const bool on_grid = random.below(2) > 0;
  const double west = random.below(2) == 0 ? 20 : 180 - 3.0 / 64;
  const auto on_globe = [&](Place at) { return Place{west + at.x / 64, at.y / 64}; };
  Regions regions = {.forbid = test::random_scene(random, on_grid)};
  Router flat{Barriers(regions)};
  regions.coordinates = lonlat;
  for (Polygon& polygon : regions.forbid) {
    for (Place& at : polygon[0]) at = on_globe(at);
  }
  Router round{Barriers(regions)};
  const double unit = straight_distance({0, 0}, {1.0 / 64, 0}, lonlat);
  for (int i = 0; i < 4; ++i) {
    const Place from = random_end(random, false);
    const Place to = random_end(random, false);
    const double found = length_of(round, on_globe(from), on_globe(to)) / unit;
    RC_ASSERT(agree(found, length_of(flat, from, to), 1e-3));
  }
}

void compare_part_with_whole(Random& random) {
  const Coordinates coordinates = random.below(2) == 0 ? lonlat : Coordinates::planar;
  const auto shifted = [](Place at) { return Place{179.5 + at.x / 8, 60 + at.y / 8}; };
  Regions regions = {coordinates, test::random_scene(random, random.below(2) == 0)};
  if (random.below(2) == 0) regions.within = {{box(-1, -1, 9, 9)[0], box(3, 3, 4, 5)[0]}};
  for (auto* polygons : {&regions.forbid, &regions.within}) {
    for (Polygon& polygon : *polygons) {
      for (Ring& ring : polygon) std::transform(ring.begin(), ring.end(), ring.begin(), shifted);
    }
  }
  const Barriers whole(regions);
  static const std::array islands = {test::far_island(Coordinates::planar),
                                     test::far_island(lonlat)};
  regions.forbid.push_back(islands.at(static_cast<std::size_t>(coordinates)));
  const Barriers parts(regions);

  const Place centre = random_place(random, {0, 0}, {8, 8});
  std::vector<Place> rows(3);
  for (Place& row : rows) {
    row = shifted(random_place(random, centre, {centre.x + 0.6, centre.y + 0.6}));
  }
  std::vector<Place> expected = rows;
  EXPECT_TRUE(move_out_of_regions(parts, rows) == move_out_of_regions(whole, expected));
  const double tolerance = coordinates == lonlat ? 0.05 : 1e-8;
  EXPECT_TRUE(straight_distance(rows[0], expected[0], coordinates) < tolerance);
  Router by_parts(parts);
  Router by_whole(whole);
  for (const Place to : {rows[1], rows[2], shifted({8.5, 8.5})}) {
    EXPECT_TRUE(
        agree(length_of(by_parts, rows[0], to), length_of(by_whole, rows[0], to), tolerance));
  }
}

TEST(Atlas, GivesTheSameFromAPartAsFromTheWhole) {
  Random random(1);
  for (int scene = 0; scene < 16; ++scene) compare_part_with_whole(random);
}

TEST(Atlas, LeavesOutWhatIsFarAway) {
  const Barriers barriers({lonlat, {q, test::far_island(lonlat)}});
  const std::vector<Place> rows = {{-1, 1}, {3, 1}};
  EXPECT_LT(barriers.atlas().chart(barriers.atlas().disc_round(rows))->mesh().vertices(), 20);
  EXPECT_EQ(vertices_in(barriers.polygons_in({1, 1}, {3, 3})), 5);
}

TEST(Globe, FollowsTheGreatCircleWhereNothingIsInTheWay) {
  Router router{Barriers({lonlat, {box(10, -41, 11, -40)}})};
  const double degree = 6371.0088 * std::numbers::pi / 180;
  const std::vector<std::tuple<Place, Place, double>> cases = {
      {{0, 0}, {90, 0}, 90},    {{179, 0}, {-179, 0}, 2}, {{0, 80}, {180, 80}, 20},
      {{0, 45}, {90, 45}, 60},  {{350, 0}, {10, 0}, 20},  {{0, 0}, {180, 0}, 180},
      {{0, 90}, {0, -90}, 180}, {{-180, 5}, {180, 5}, 0}};
  for (const auto& [from, to, degrees] : cases) {
    const Path path = router.route(from, to).value();
    EXPECT_NEAR(path.length, degrees * degree, 1e-3);
    EXPECT_NEAR(drawn_length(path, lonlat), path.length, 1e-3);
    EXPECT_GE(path.places.size(), degrees);
  }
}

TEST(Globe, HasNoCoastAtTheCut) {
  const Barriers island({lonlat, {box(179, -1, 180, 1), box(-179.9999999, -1, -179, 1)}});
  EXPECT_FALSE(island.allows({180, 0}));
  EXPECT_FALSE(island.allows({-180, 0}));
  EXPECT_TRUE(island.allows({180, 1}));
  EXPECT_NEAR(island.nearest_allowed({179.99, 0.5}).y, 1, 1e-4);
  const double round_island = Router(island).route({180, -2}, {180, 2})->length;
  EXPECT_NEAR(round_island, length_of({lonlat, {box(-1, -1, 1, 1)}}, {0, -2}, {0, 2}), 1e-6);
  EXPECT_NEAR(round_island, length_of({lonlat, {box(179, -1, 181, 1)}}, {180, -2}, {180, 2}), 1e-6);

  const Regions sea = {lonlat, {}, {box(170, -5, 180, 5), box(-180, -5, -170, 5)}};
  EXPECT_NEAR(length_of(sea, {175, 0}, {-175, 0}), 1111.95, 0.01);
  EXPECT_EQ(island.polygons_in({170, -5}, {190, 5}).size(), 1);
}

TEST(Globe, HasOnePointForAPole) {
  const Barriers barriers({lonlat, {box(0, 80, 90, 90), box(-180, -90, 180, -80)}});
  EXPECT_TRUE(barriers.allows({45, 90}));
  EXPECT_FALSE(barriers.allows({45, -90}));
  EXPECT_NEAR(barriers.nearest_allowed({45, -89}).y, -80, 1e-4);
  EXPECT_NEAR(Router(barriers).route({-1, 89}, {91, 89})->length, 2 * 111.195, 0.01);
}

TEST(Globe, SplitsAPathAtTheCut) {
  Router router{Barriers({lonlat, {q}})};
  const auto lines = split_at_antimeridian(*router.route({170.3, 50}, {-170, 55}), lonlat);
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0].back().x, 180);
  EXPECT_EQ(lines[1].front(), (Place{-180, lines[0].back().y}));
  EXPECT_EQ(lines[1].back(), (Place{-170, 55}));
  EXPECT_EQ(split_at_antimeridian(*router.route({180, 50}, {-170, 55}), lonlat).size(), 1);
}

TEST(Globe, KeepsToALongEdgeAsItIsDrawn) {
  const std::vector<Polygon> north = {box(-40, 60, 40, 80)};
  const Path path = *Router(Barriers({lonlat, north})).route({-40, 60}, {40, 60});
  EXPECT_NEAR(path.length, 40 * 111.195, 0.1);
  EXPECT_FALSE(test::Judge(north).enters(path.places));
}

TEST(Globe, ShutsAChannelWhoseBanksCrossAsGreatCircles) {
  const Polygon south = box(0, 59, 0.2, 60);
  const Polygon north = {{{0.1, 60.00001}, {0.15, 61}, {0.05, 61}}};
  EXPECT_GT(length_of({lonlat, {south, north}}, {0, 60.01}, {0.2, 60.01}), 200);
}

TEST(Barriers, MovesAPointJustOffTheNearestEdge) {
  const Barriers barriers({.forbid = {q}});
  EXPECT_EQ(barriers.nearest_allowed({0, 1}), (Place{0, 1}));
  const Place moved = barriers.nearest_allowed({1.5, 0.75});
  EXPECT_GT(moved.x, 2);
  EXPECT_LT(straight_distance(moved, {2, 0.75}, Coordinates::planar), 1e-10);

  const Place entered = Barriers({.within = {q}}).nearest_allowed({1e9, 2e9});
  EXPECT_LT(straight_distance(entered, {2, 2}, Coordinates::planar), 1e-10);
  // At 60° north a degree of longitude is half as long as one of latitude.
  EXPECT_NEAR(Barriers({lonlat, {box(0, 59, 3, 61)}}).nearest_allowed({1.4, 60}).x, 0, 1e-6);
}

TEST(Barriers, RepairsRingsAndNumbersWaters) {
  const Barriers bow_tie({.forbid = {{{{0, 0}, {2, 2}, {2, 0}, {0, 2}}}}});
  EXPECT_FALSE(bow_tie.allows({0.2, 1}));
  EXPECT_FALSE(bow_tie.allows({1.8, 1}));
  EXPECT_GT(Router(bow_tie).route({1, 0}, {1, 2})->length, 3.9);

  const Barriers flat({.forbid = {q, {{{5, 0}, {5, 4}, {5, 2}}}}});
  EXPECT_EQ(Router(flat).route({4, 1}, {6, 1})->length, 2);

  const Barriers lake({.forbid = {{box(-3, -3, 5, 5)[0], q[0]}}});
  EXPECT_TRUE(Router(lake).route({-9, 0}, {9, 0}));
  EXPECT_FALSE(Router(lake).route({-9, 0}, {1, 1}));
  EXPECT_TRUE(Router(lake).route(lake.nearest_allowed({-0.5, 1}), {1, 1}));
  EXPECT_EQ(vertices_in(lake.polygons_in({-9, -9}, {-1, 9})), 5);
}

TEST(Barriers, RefusesRegionsThatMakeNoSense) {
  const auto refuses = [](std::string_view cause, const Regions& regions) {
    return fails_with(cause, [&] { return Barriers(regions); });
  };
  EXPECT_TRUE(refuses("no polygons", {}));
  EXPECT_TRUE(refuses("any area", {.forbid = {{{{0, 0}, {1, 1}, {2, 2}}}, {}, {{}}}}));
  EXPECT_TRUE(refuses("latitude 200", {lonlat, {box(0, 0, 1, 200)}}));
  EXPECT_TRUE(refuses("nan", {.forbid = {box(0, 0, 1, std::nan(""))}}));
  EXPECT_TRUE(refuses("no allowed ground", {.forbid = {q}, .within = {q}}));
  EXPECT_TRUE(refuses("no allowed ground", {lonlat, {box(-180, -90, 180, 90)}}));
  std::vector<Place> rows = {{0, 0}, {5, 200}};
  EXPECT_TRUE(fails_with("row 2 has the latitude 200", [&] {
    move_out_of_regions(Barriers({lonlat, {q}}), rows);
  }));
}

TEST(NearestByPath, GoesRoundAndBreaksTiesByIndex) {
  const Barriers barriers(
      {.forbid = {box(0, -9, 1, 9), {box(20, 0, 26, 6)[0], box(22, 2, 24, 4)[0]}}});
  const std::vector<Place> prototypes = {{2, 0}, {-1, 5}, {-1, -5}};
  const std::vector<Place> rows = {{-1, 0}, {23, 3}, {std::nan(""), 0}};
  const Placement found = nearest_by_path(barriers, rows, prototypes);
  EXPECT_EQ(found.winners, (std::vector<Unit>{1, no_unit, no_unit}));
  EXPECT_EQ(found.runners_up, (std::vector<Unit>{2, no_unit, no_unit}));
  EXPECT_EQ(found.distances[0], 5);
  EXPECT_TRUE(std::isnan(found.distances[1]));
  EXPECT_EQ(least_straight_distances(rows, prototypes, Coordinates::planar)[0], 3);
}

TEST(NearestByPath, MeasuresAllPairsAndChosenOnesAsRoutes) {
  Random random(2);
  const Barriers barriers({.forbid = test::random_scene(random, false)});
  std::vector<Place> places(12);
  for (Place& place : places) place = barriers.nearest_allowed(random_end(random, false));
  const Matrix<double> all = path_lengths(barriers, places, places, 2);
  Router router(barriers);
  for (Unit a = 0; a < places.size(); ++a) {
    for (Unit b = 0; b < places.size(); ++b) {
      const std::vector<std::array<Unit, 2>> pair = {{a, b}};
      EXPECT_NEAR(all(a, b), length_of(router, places[a], places[b]), 1e-12);
      EXPECT_EQ(path_lengths(barriers, places, pair)[0], all(a, b));
    }
  }
}

struct Coast {
  const char* file;
  std::size_t rows;
  Place least;
  Place greatest;
};

class RealCoast : public ::testing::TestWithParam<Coast> {
 protected:
  void SetUp() override {
    const auto path = test::real_data() / "geo" / GetParam().file;
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
    regions_ = {lonlat, read_polygons(path, lonlat)};
  }

  Regions regions_;
};

TEST_P(RealCoast, GivesPointsAndPathsThatAreOffTheLand) {
  const Barriers barriers(regions_);
  const test::Judge judge(regions_.forbid);
  Random random(1);
  std::vector<Place> rows(GetParam().rows);
  for (Place& row : rows) row = random_place(random, GetParam().least, GetParam().greatest);
  const auto on_land = [&] {
    return std::count_if(rows.begin(), rows.end(), [&](Place row) { return judge.is_inside(row); });
  };
  const auto before = on_land();
  EXPECT_EQ(move_out_of_regions(barriers, rows), before);
  EXPECT_EQ(on_land(), 0);

  const std::span<const Place> prototypes = std::span(rows).last(6);
  const Placement found = nearest_by_path(barriers, rows, prototypes, 1);
  const Placement threaded = nearest_by_path(barriers, rows, prototypes, 3);
  EXPECT_EQ(found.winners, threaded.winners);
  EXPECT_EQ(found.runners_up, threaded.runners_up);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (found.winners[row] == no_unit) continue;
    EXPECT_EQ(found.distances[row], threaded.distances[row]);
  }

  Router router(barriers);
  for (std::size_t row = 0; row < 2; ++row) {
    for (const Place prototype : prototypes) {
      const std::optional<Path> path = router.route(rows[row], prototype);
      if (!path) continue;
      EXPECT_GE(path->length, found.distances[row] - 1e-6);
      EXPECT_NEAR(drawn_length(*path, lonlat), path->length, 0.05);
      for (const auto& line : split_at_antimeridian(*path, lonlat)) {
        EXPECT_FALSE(judge.enters(line));
      }
    }
    if (found.winners[row] == no_unit) continue;
    EXPECT_NEAR(length_of(router, rows[row], prototypes[found.winners[row]]), found.distances[row],
                1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(
    NaturalEarth, RealCoast,
    ::testing::Values(Coast{"land_50m_british_isles.geojson", 600, {-11, 49}, {2, 61}},
                      Coast{"land_110m_world.geojson", 40, {-180, -90}, {180, 90}}));

}  // namespace
}  // namespace tessom
