#include "tessom/train/forbidden.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geo/judge.h"
#include "support/checks.h"
#include "tessom/geo/atlas.h"
#include "tessom/geo/nearest_by_path.h"
#include "tessom/geo/path.h"
#include "tessom/geo/region_file.h"
#include "tessom/lattice/grid.h"
#include "tessom/train/forbidden_space.h"
#include "tessom/train/sparse_weights.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

using test::box;
using test::fails_with;

std::vector<Place> random_rows(Random& random, std::size_t count, Place least, Place greatest) {
  std::vector<Place> rows(count);
  for (Place& row : rows) row = test::random_place(random, least, greatest);
  return rows;
}

// A space that meets each row once, in order.
ForbiddenSpace space_of(const Barriers& barriers, const std::vector<Place>& rows,
                        std::span<const Place> start, double reach = geo::endless) {
  const geo::Chart chart = barriers.atlas().whole();
  const auto sites_of = [&](std::span<const Place> places) {
    std::vector<geo::Site> sites;
    for (const Place place : places) sites.push_back(chart->sites_of(place).front());
    return sites;
  };
  std::vector<std::size_t> all(rows.size());
  std::iota(all.begin(), all.end(), 0);
  return {chart,
          sites_of(rows),
          sites_of(start),
          RowStream(all, {}, Order::given, 1),
          rows.size(),
          reach,
          1};
}

// After each step no prototype is inside a region, and each is as much nearer the row as it moved.
void check_steps(const Regions& regions, std::vector<Place> rows, std::size_t units,
                 double tolerance) {
  const Barriers barriers(regions);
  const test::Judge judge(regions.forbid);
  Router router(barriers);
  move_out_of_regions(barriers, rows);
  ForbiddenSpace space = space_of(barriers, rows, std::span(rows).last(units));
  Random random(7);
  std::vector<double> fractions(units);
  for (std::size_t row = 0; row + units < rows.size(); ++row) {
    const std::vector<Place> before = space.prototypes();
    for (double& fraction : fractions) fraction = std::pow(random.uniform(), 6);
    const Unit winner = space.winner(row);
    space.move(row, 0, fractions);
    const std::vector<Place> after = space.prototypes();
    for (const Place prototype : after) ASSERT_FALSE(judge.is_inside(prototype));

    const auto distance = [&](Place prototype) {
      return nearest_by_path(barriers, {&rows[row], 1}, {&prototype, 1}).distances[0];
    };
    const std::size_t unit = row % units;
    const std::optional<Path> path = router.route(before[unit], rows[row]);
    if (!path) {
      ASSERT_EQ(after[unit], before[unit]);
      continue;
    }
    ASSERT_LE(distance(before[winner]), path->length + tolerance);
    ASSERT_NEAR(distance(after[unit]), (1 - fractions[unit]) * path->length, tolerance);
  }
}

TEST(Forbidden, MovesAPrototypeRoundTheCorner) {
  const Barriers barriers({.forbid = {box(0, 0, 2, 3)}});
  const std::vector<Place> rows = {{3, 1}};
  const std::vector<Place> start = {{-1, 1}};
  const Place moved =
      train_forbidden(barriers, rows, {}, chain(1), {.steps = 1, .rate = {{0.5}}}, start)[0];
  EXPECT_NEAR(moved.x, 1, 1e-9);
  EXPECT_NEAR(moved.y, 0, 1e-9);
}

TEST(Forbidden, LetsTheShortestPathWinAndTheLowestIndexOnATie) {
  const std::vector<Place> rows = {{-1, 0}};
  const std::vector<Place> start = {{2, 0}, {-1, 5}, {-1, -5}};
  EXPECT_EQ(space_of(Barriers({.forbid = {box(0, -9, 1, 9)}}), rows, start).winner(0), 1);
}

TEST(Forbidden, IsThePlainRuleWhereNothingIsInTheWay) {
  Random random(3);
  std::vector<Place> rows = random_rows(random, 200, {0, 0}, {1, 1});
  rows[5] = {missing_value, missing_value};
  std::vector<float> values;
  std::vector<double> weights;
  for (const Place row : rows) {
    values.insert(values.end(), {static_cast<float>(row.x), static_cast<float>(row.y)});
    weights.push_back(random.uniform());
  }
  const Barriers barriers({.forbid = {box(5, 5, 6, 6)}});
  const Training training = {.steps = 600, .sigma = {{2, 0.5}}, .init = Init::samples, .seed = 9};
  for (const auto given : {std::span<const double>(), std::span<const double>(weights)}) {
    for (const Lattice& lattice : {hexagonal(4, 3), cairo(4, 4, Wrap::torus), ring(7)}) {
      const Prototypes plain = train(Samples(values, 2, given), lattice, training);
      const std::vector<Place> found = train_forbidden(barriers, rows, given, lattice, training);
      for (std::size_t unit = 0; unit < lattice.units(); ++unit) {
        EXPECT_NEAR(found[unit].x, plain(unit, 0), 1e-5);
        EXPECT_NEAR(found[unit].y, plain(unit, 1), 1e-5);
      }
    }
  }
}

TEST(Forbidden, KeepsEveryStepOutOfRandomRegions) {
  Random random(5);
  for (int scene = 0; scene < 20; ++scene) {
    const std::vector<Polygon> polygons = test::random_scene(random, scene % 2 == 0);
    check_steps({.forbid = polygons}, random_rows(random, 100, {-1, -1}, {9, 9}), 8, 1e-7);
  }
}

TEST(Forbidden, KeepsEveryStepOffARealCoast) {
  const auto path = test::real_data() / "geo/land_50m_british_isles.geojson";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
  for (const Coordinates coordinates : {Coordinates::planar, Coordinates::lonlat}) {
    Random random(5);
    check_steps({coordinates, read_polygons(path, coordinates)},
                random_rows(random, 70, {-8, 50}, {1, 59}), 12,
                coordinates == Coordinates::planar ? 1e-7 : 0.02);
  }
}

TEST(Forbidden, SharesPrototypesAmongWatersByTheirRows) {
  const Barriers lakes({.within = {box(0, 0, 1, 1), box(2, 0, 3, 1), box(4, 0, 5, 1)}});
  Random random(1);
  std::vector<Place> rows = random_rows(random, 300, {0, 0}, {1, 1});
  for (const Place row : random_rows(random, 100, {2, 0}, {3, 1})) rows.push_back(row);
  rows.push_back({4.5, 0.5});
  auto prototypes =
      train_forbidden(lakes, rows, {}, square(4, 4), {.steps = 1000, .refine = false});
  const auto count_in = [&](double west) {
    return std::count_if(prototypes.begin(), prototypes.end(),
                         [&](Place at) { return at.x >= west && at.x <= west + 1; });
  };
  EXPECT_EQ(count_in(0), 12);
  EXPECT_EQ(count_in(2), 4);
  EXPECT_EQ(nearest_by_path(lakes, rows, prototypes).winners.back(), no_unit);

  std::vector<double> weights(rows.size(), 1);
  weights.back() = 1e-30;
  prototypes = train_forbidden(lakes, rows, weights, square(4, 4), {.steps = 1000});
  EXPECT_EQ(count_in(4), 1);
  EXPECT_EQ(count_in(2), 4);
}

// A crowd on one side of an island, and a few rows strung along the other.
TEST(Forbidden, ReachesThinlyCoveredWaterByDefault) {
  const Barriers island({.forbid = {box(0, 0, 2, 10)}});
  Random random(2);
  std::vector<Place> rows = random_rows(random, 40, {2, 0}, {2.3, 10});
  for (const Place row : random_rows(random, 1000, {-2, 0}, {0, 3})) rows.push_back(row);
  rows.insert(rows.end(), 100, {-1, 4});
  const auto errors = [&](std::optional<bool> refine) {
    const auto found = train_forbidden(island, rows, {}, hexagonal(6, 5), {.refine = refine});
    const std::vector<double> all = nearest_by_path(island, rows, found).distances;
    return std::array{std::reduce(all.begin(), all.begin() + 40) / 40,
                      std::inner_product(all.begin(), all.end(), all.begin(), 0.0), all.back()};
  };
  const auto [sparse, total, pile] = errors({});
  const auto [plain_sparse, plain_total, plain_pile] = errors(false);
  EXPECT_LT(sparse, plain_sparse / 2);
  EXPECT_LT(total, plain_total / 2);
  EXPECT_LT(pile, 0.5);
}

TEST(Forbidden, WeighsRowsByTheRootOfTheirSparseness) {
  Random random(1);
  std::vector<geo::Site> sites;
  std::vector<std::size_t> usable;
  for (const double side : {1.0, 3.0}) {
    for (const Place row : random_rows(random, 1500, {side, 0}, {2 * side, side})) {
      usable.push_back(sites.size());
      sites.push_back({{row.x, row.y, 0}, {}});
    }
  }
  const auto ratio = [&](const std::vector<double>& weights) {
    const std::vector<double> found = favouring_sparse_rows(sites, usable, weights, 180, {});
    return std::reduce(found.begin() + 1500, found.end()) /
           std::reduce(found.begin(), found.begin() + 1500);
  };
  EXPECT_NEAR(ratio({}), 3, 0.2);
  std::vector<double> weights(3000, 1);
  std::fill_n(weights.begin(), 1500, 4);
  EXPECT_NEAR(ratio(weights), 1.5, 0.2);
}

TEST(Forbidden, TrainsAcrossTheAntimeridian) {
  const Barriers barriers({Coordinates::lonlat, {box(179, 60, 181, 61)}});
  Random random(1);
  const auto rows = random_rows(random, 100, {176, 58}, {184, 63});
  for (const Place at : train_forbidden(barriers, rows, {}, square(3, 3), {.steps = 1000})) {
    EXPECT_GE(std::abs(at.x), 176);
    EXPECT_LE(std::abs(at.x), 180);
    EXPECT_TRUE(barriers.allows(at));
  }
}

TEST(Forbidden, PreparesOnlyTheCoastNearTheRows) {
  Regions islands;
  for (int i = 0; i < 900; ++i) {
    const double x = 3 * std::floor(i / 30.0);
    const double y = 3.0 * (i % 30);
    islands.forbid.push_back(box(x, y, x + 2, y + 2));
  }
  Random random(1);
  const auto rows = random_rows(random, 100, {41, 41}, {45, 45});
  const ForbiddenSpace space = space_of(Barriers(islands), rows, std::span(rows).first(4), 3);
  EXPECT_GT(space.corners_prepared(), 0);
  EXPECT_LT(space.corners_prepared(), 150);
}

TEST(Forbidden, GivesTheSameOnAnyThreadsAndWhenWatched) {
  Random random(4);
  for (const Coordinates coordinates : {Coordinates::planar, Coordinates::lonlat}) {
    const Barriers barriers({coordinates, test::random_scene(random, true)});
    const auto rows = random_rows(random, 200, {-1, -1}, {9, 9});
    const auto train_on = [&](std::size_t threads, const Observer& observer) {
      Training training = {.steps = 600};
      training.threads = threads;
      return train_forbidden(barriers, rows, {}, square(11, 11), training, {}, observer);
    };
    const std::vector<Place> expected = train_on(1, {});
    EXPECT_EQ(train_on(2, {}), expected);
    EXPECT_EQ(train_on(3, {.stages = 7, .visit = [](double, const Points&) {}}), expected);
  }
}

// The rows lie close together, but the way between them is long.
TEST(Forbidden, ReachesFurtherWhenAPathNeedsIt) {
  const Barriers barriers({.forbid = {box(0, -50, 1, 40), box(-3, 1, -2, 2)}});
  const std::vector<Place> rows = {{2, 0}};
  const std::vector<Place> start = {{-1, 0}};
  const Place moved =
      train_forbidden(barriers, rows, {}, chain(1), {.steps = 1, .rate = {{0.5}}}, start)[0];
  EXPECT_NEAR(moved.x, 0.5, 1e-9);
  EXPECT_NEAR(moved.y, 40, 1e-9);
}

// Two bays either side of a long spit, and a long lake.
TEST(Forbidden, GivesTheSameOnAPartOfALargeFile) {
  const Regions near = {.forbid = {box(0, -30, 1, 30),
                                   box(-3, 1, -2, 2),
                                   {box(2, -50, 9, 50)[0], box(3, -40, 4, 40)[0]}}};
  Regions large = near;
  large.forbid.push_back(test::far_island(Coordinates::planar));
  const Barriers small_file(near);
  const Barriers large_file(large);
  Random random(1);
  for (const double east : {-1.0, 1.8, 3.9}) {
    const auto rows = random_rows(random, 60, {-4, 0}, {east, 3});
    const auto expected = train_forbidden(small_file, rows, {}, chain(5), {.steps = 200});
    const auto found = train_forbidden(large_file, rows, {}, chain(5), {.steps = 200});
    for (std::size_t unit = 0; unit < found.size(); ++unit) {
      EXPECT_LT(straight_distance(found[unit], expected[unit], Coordinates::planar), 1e-8);
    }
  }
}

TEST(Forbidden, RefusesWhatItCannotDo) {
  const Barriers lakes({.within = {box(0, 0, 1, 1), box(2, 0, 3, 1)}});
  const auto refuses = [&](std::string_view cause, const std::vector<Place>& rows,
                           const Training& training, const std::vector<Place>& start) {
    return fails_with(cause, [&] { train_forbidden(lakes, rows, {}, chain(1), training, start); });
  };
  EXPECT_TRUE(refuses("online rule", {{0, 0}}, {.rule = Rule::batch}, {}));
  EXPECT_TRUE(refuses("⟦metric=cosine⟧", {{0, 0}}, {.metric = Metric::cosine}, {}));
  EXPECT_TRUE(refuses("⟦init=uniform⟧", {{0, 0}}, {.init = Init::uniform}, {}));
  EXPECT_TRUE(refuses("no row", {{0, missing_value}}, {}, {}));
  EXPECT_TRUE(refuses("no row", {}, {}, {}));
  EXPECT_TRUE(refuses("needs 1", {{0, 0}}, {}, {{0, 0}, {1, 1}}));
  EXPECT_TRUE(refuses("no path", {{0, 0}}, {}, {{2.5, 0.5}}));
}

}  // namespace
}  // namespace tessom
