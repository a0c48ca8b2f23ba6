// Each shortcut of Origins is checked against the plain search, which has none of them.
#include "tessom/geo/origins.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <numbers>
#include <optional>
#include <vector>

#include "geo/judge.h"
#include "support/checks.h"
#include "tessom/geo/horizon.h"
#include "tessom/geo/path_finder.h"
#include "tessom/geo/region_file.h"

namespace tessom::geo {
namespace {

// With no step they are anywhere. With one they often lie on coasts, or in line with corners.
std::vector<Site> random_sites(const Ground& ground, Random& random, std::size_t count, Box box,
                               double step = 0) {
  std::vector<Site> sites;
  while (sites.size() < count) {
    Place at = test::random_place(random, box.least, box.greatest);
    if (step > 0) at = {step * std::round(at.x / step), step * std::round(at.y / step)};
    sites.push_back(ground.sites_of(at).front());
  }
  return sites;
}

// Islands with ragged coasts, and so with many bays, in about [0, 9]².
std::vector<Polygon> ragged_islands(Random& random, std::size_t count, int vertices) {
  std::vector<Polygon> islands(count, Polygon(1));
  for (Polygon& island : islands) {
    const Place centre = test::random_place(random, {1, 1}, {8, 8});
    for (int i = 0; i < vertices; ++i) {
      const double angle = 2 * std::numbers::pi * i / vertices;
      const double radius =
          (1 + 2 * random.uniform()) / std::sqrt(2.0 * static_cast<double>(count));
      island[0].push_back(
          {centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)});
    }
  }
  return islands;
}

// Travellers start on the first sites, and move towards one site after another.
void check_journeys(const Chart& chart, std::vector<Site> sites, std::size_t steps,
                    std::optional<std::size_t> budget = {}) {
  std::vector<Traveller> travellers(8);
  std::vector<Traveller*> all;
  for (Traveller& traveller : travellers) {
    traveller.site = sites[all.size()];
    chart->move(traveller, traveller.site.at);
    sites.push_back(traveller.site);
    all.push_back(&traveller);
  }
  Origins origins(chart, sites, endless, 2, budget);
  Origins::Paths paths;
  PathFinder plain(chart, std::size_t{1} << 30U);
  Random random(1);
  std::vector<double> fractions(all.size());
  for (std::size_t step = 0; step < steps; ++step) {
    const auto origin = static_cast<Index>(random.below(sites.size()));
    origins.prepare({&origin, 1});
    origins.load(origin, paths);
    plain.start_from(sites[origin]);
    const std::vector<Traveller> before = travellers;
    for (double& fraction : fractions) fraction = std::pow(random.uniform(), 5);
    origins.move(paths, all, fractions);
    for (std::size_t i = 0; i < all.size(); ++i) {
      Target target = {before[i].site};
      const double expected = plain.way(target).length;
      const double found = travellers[i].way.length;
      ASSERT_TRUE(found == expected || std::abs(found - expected) < 1e-11)
          << found << " is not " << expected << " at step " << step;
      origins.refine(travellers[i]);
    }
  }
}

const Box scene_box = {{-1, -1}, {9, 9}};

void check_scene(std::uint64_t seed) {
  SCOPED_TRACE(seed);
  Random random(seed);
  const Coordinates coordinates = seed % 2 == 0 ? Coordinates::lonlat : Coordinates::planar;
  const auto chart =
      std::make_shared<Ground>(Regions{coordinates, test::random_scene(random, seed % 5 > 0)});
  const double step = static_cast<double>(seed % 3) / 2;
  check_journeys(chart, random_sites(*chart, random, 8 + random.below(20), scene_box, step), 60);
}

TEST(Origins, GivesTheShortestPathsAmongShapesThatTouchAndLineUp) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) check_scene(seed);
}

// In these scenes rounding decides which corners a path along a meridian touches.
TEST(Origins, GivesTheShortestPathsPastWallsThatAreNearlyInLine) {
  for (const std::uint64_t seed : {674, 1518, 2002, 2178}) check_scene(seed);
}

TEST(Origins, GivesTheShortestPathsRoundRaggedCoastsOnAnyBudget) {
  Random random(2);
  for (int scene = 0; scene < 12; ++scene) {
    SCOPED_TRACE(scene);
    const Coordinates coordinates = scene % 2 == 0 ? Coordinates::lonlat : Coordinates::planar;
    const auto chart =
        std::make_shared<Ground>(Regions{coordinates, ragged_islands(random, 5, 30)});
    const std::vector<Site> sites = random_sites(*chart, random, 30, scene_box);
    check_journeys(chart, sites, 150);
    for (const std::size_t budget : {0, 5000, 40'000, 100'000}) {
      check_journeys(chart, sites, 10, budget);
    }
  }
}

TEST(Origins, GivesTheShortestPathsOnTheWholeGlobe) {
  Random random(3);
  for (int scene = 0; scene < 4; ++scene) {
    SCOPED_TRACE(scene);
    std::vector<Polygon> islands = ragged_islands(random, 3, 5);
    for (Polygon& island : islands) {
      const Place shift = test::random_place(random, {-170, -60}, {150, 40});
      for (Place& at : island[0]) at = {shift.x + 3 * at.x, shift.y + 3 * at.y};
    }
    const auto chart = std::make_shared<Ground>(Regions{Coordinates::lonlat, islands});
    check_journeys(chart, random_sites(*chart, random, 40, {{-180, -90}, {180, 90}}, 10), 100);
  }
}

TEST(Origins, GivesTheShortestPathsRoundARealCoast) {
  const auto path = test::real_data() / "geo/land_50m_british_isles.geojson";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
  for (const Coordinates coordinates : {Coordinates::planar, Coordinates::lonlat}) {
    Random random(4);
    const auto chart =
        std::make_shared<Ground>(Regions{coordinates, read_polygons(path, coordinates)});
    check_journeys(chart, random_sites(*chart, random, 100, {{-11, 49}, {2, 61}}), 500);
  }
}

TEST(Origins, DropsTheCornersOfBaysThatHaveNoSite) {
  const Polygon hook = {{{0, 0},
                         {6, 0},
                         {6, 6},
                         {4, 6},
                         {4, 4},
                         {5, 4},
                         {5, 1},
                         {1, 1},
                         {1, 4},
                         {2, 4},
                         {2, 6},
                         {0, 6}}};
  const auto chart = std::make_shared<Ground>(Regions{.forbid = {hook}});
  const auto corners_for = [&](const std::vector<Place>& places) {
    std::vector<Site> sites;
    sites.reserve(places.size());
    for (const Place place : places) sites.push_back(chart->sites_of(place).front());
    return Origins(chart, sites, endless, 1).corners();
  };
  EXPECT_EQ(corners_for({{-1, 3}, {7, 3}}), 6);  // The two at the mouth are in line with the path.
  EXPECT_EQ(corners_for({{-1, 3}, {7, 3}, {1.1, 3.9}}), 7);
}

TEST(Tangents, ReplaysASearchOfAGraphWithManyLegs) {
  Random random(5);
  Regions rocks;
  while (rocks.forbid.size() < 160) {
    const Place at = test::random_place(random, {0, 0}, {8, 8});
    rocks.forbid.push_back({{at, {at.x + 0.01, at.y}, {at.x, at.y + 0.01}}});
  }
  const Ground ground(rocks);
  const std::shared_ptr<Tangents> tangents = ground.all_tangents(2);
  const Site site = ground.sites_of({4, 4}).front();
  const std::vector<Leg> sights = {{1, no_corner, 0, greatest_turn}};
  Source searched;
  tangents->start(searched, site, sights);
  while (searched.radius() != endless) tangents->widen(searched);
  Source replayed;
  tangents->replay(replayed, site, sights, tangents->record_of(searched));
  std::size_t legs = 0;
  for (Passage passage = 0; passage < 2 * tangents->corners(); ++passage) {
    legs += tangents->legs(passage).size();
    ASSERT_EQ(replayed.turn_at(passage), searched.turn_at(passage));
  }
  EXPECT_GT(legs, 65536);
}

TEST(Horizon, AgreesWithAWalkAndIsSeldomUnsure) {
  Random random(6);
  int unsure = 0;
  for (int scene = 0; scene < 10; ++scene) {
    const Coordinates coordinates = scene % 2 == 0 ? Coordinates::lonlat : Coordinates::planar;
    const Ground ground({coordinates, ragged_islands(random, 5, 30)});
    const std::vector<Site> sites = random_sites(ground, random, 40, scene_box);
    View view;
    for (const Site& eye : sites) {
      ground.mesh().look_around(eye, view);
      const Horizon horizon(ground.mesh(), eye, view);
      for (const Site& site : sites) {
        const Visibility found = horizon.visibility_of(site.at);
        const bool sees = ground.mesh().sees(site, eye);
        ASSERT_NE(found, sees ? Visibility::hidden : Visibility::visible);
        unsure += found == Visibility::unsure ? 1 : 0;
      }
    }
  }
  EXPECT_LT(unsure, 10 * 40 * 40 / 10);
}

}  // namespace
}  // namespace tessom::geo
