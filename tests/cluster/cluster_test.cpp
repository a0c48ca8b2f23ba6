#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <set>

#include "tessom/cluster/clusters.h"
#include "tessom/cluster/consensus.h"
#include "tessom/cluster/jitter.h"
#include "tessom/lattice/grid.h"
#include "tessom/lattice/sizing.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

Matrix<float> random_rows(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Random random(seed);
  Matrix<float> values(rows, columns);
  for (float& value : values.values()) value = static_cast<float>(random.uniform());
  return values;
}

Separation between_halves(const Matrix<float>& points, float border) {
  std::array<std::vector<std::size_t>, 2> sides;
  for (std::size_t i = 0; i < points.rows(); ++i) sides[points(i, 0) < border ? 0 : 1].push_back(i);
  const std::vector<double> contact(points.columns(), border);
  const RowCloud cloud = {points, std::vector<double>(points.rows(), 1), {}};
  Separation found = separation_of(cloud, sides[0], sides[1]);
  found.valley = std::max(found.valley, valley_near(cloud, sides[0], sides[1], contact));
  return found;
}

Map map_of(const Prepared& rows, std::size_t units) {
  const Lattice lattice = grid(shape_near(LatticeKind::hexagonal, Wrap::none, units, 1));
  const Training training = {.epochs = 10, .threads = 1};
  return {lattice, train(rows.samples(), lattice, training), {}, training};
}

TEST(Separation, TheHalvesOfUniformDataAreRootTwelveApart) {
  const Separation found = between_halves(random_rows(20'000, 3, 1), 0.5);
  EXPECT_NEAR(found.distance, std::sqrt(12), 0.05);
  EXPECT_NEAR(found.dimensions, 2.25 * 2.25 / 2.0625, 0.05);  // Variances of 1/4, 1 and 1.
  EXPECT_LT(found.valley, 3);
}

TEST(Separation, TheHalvesOfANormalAreAsFarApartAsTheoryHasThem) {
  Matrix<float> points(20'000, 1);
  Random random(2);
  for (float& value : points.values()) {
    for (int term = 0; term < 48; ++term) value += static_cast<float>(random.uniform() - 0.5);
  }
  EXPECT_NEAR(between_halves(points, 0).distance, 2 / std::sqrt(std::numbers::pi / 2 - 1), 0.05);
}

TEST(Separation, AnEmptyStripIsAValley) {
  Matrix<float> points = random_rows(1000, 2, 3);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    points(i, 0) += points(i, 0) < 0.5 ? -0.05F : 0.05F;
  }
  EXPECT_GT(between_halves(points, 0.5).valley, 6);
}

TEST(Separation, RandomSidesInManyDimensionsAreNotParted) {
  const RowCloud cloud = {random_rows(30, 32, 4), std::vector<double>(30, 1), {}};
  std::vector<std::size_t> rows(30);
  std::iota(rows.begin(), rows.end(), 0);
  EXPECT_LT(separation_of(cloud, std::span(rows).first(15), std::span(rows).last(15)).distance,
            1.5);
}

RC_GTEST_PROP(Separation, NoValleyThatIsAskedForIsSkipped, (std::uint64_t seed)) {
  const std::size_t side = 10 + seed % 90;
  RowCloud cloud = {random_rows(2 * side, 2, seed), std::vector<double>(2 * side, 1), {}};
  for (std::size_t i = side; i < 2 * side; ++i) cloud.points(i, 0) += 20;
  std::vector<std::size_t> rows(2 * side);
  std::iota(rows.begin(), rows.end(), 0);
  const auto valley = [&](double least) {
    return separation_of(cloud, std::span(rows).first(side), std::span(rows).last(side), least)
        .valley;
  };
  RC_ASSERT(valley(0) > 2);
  RC_ASSERT(valley(valley(0) - 1e-9) == valley(0));
}

TEST(RowCloud, DrawsDifferOnlyInTheirNoise) {
  Prepared rows = {random_rows(200, 3, 6), {}, {}};
  for (std::size_t i = 0; i < 200; ++i) rows.values(i, 0) = std::floor(4 * rows.values(i, 0));
  const Map map = map_of(rows, 12);
  const std::vector<RowCloud> clouds = clouds_of(map, rows, place(map, rows), 3, 2);
  EXPECT_EQ(clouds[0].points, clouds_of(map, rows, place(map, rows), 1, 1)[0].points);
  for (std::size_t i = 0; i < 200; ++i) {
    EXPECT_NE(clouds[1].points(i, 0), clouds[2].points(i, 0));
    EXPECT_NEAR(clouds[2].points(i, 0), rows.values(i, 0), 1);
    EXPECT_EQ(clouds[2].points(i, 1), rows.values(i, 1));
  }
}

TEST(UnitGraph, ItsLinksAreThoseOfABruteForceSearch) {
  const Prepared rows = {random_rows(250, 3, 5), {}, {}};
  const Map map = map_of(rows, 30);
  const RowCloud cloud = clouds_of(map, rows, place(map, rows), 1, 1)[0];
  std::map<Link, double> expected;
  for (std::size_t own = 0; own < 250; ++own) {
    std::vector<std::size_t> order(250);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t other) {
      return distance(Metric::euclidean, rows.values.row(own), rows.values.row(other));
    });
    for (std::size_t rank = 1; rank <= close_neighbours; ++rank) {
      const auto [a, b] = std::minmax(cloud.winners[own], cloud.winners[order[rank]]);
      if (a != b) ++expected[{a, b}];
    }
  }
  const UnitGraph graph = graph_of(map, cloud, 2);
  std::map<Link, double> found;
  for (const Contact& each : graph.contacts) {
    if (each.close_links == 0) continue;
    found[{graph.units[each.nodes[0]], graph.units[each.nodes[1]]}] = each.close_links;
  }
  EXPECT_EQ(found, expected);
}

TEST(Consensus, TheMajorityDecides) {
  const std::vector<std::vector<Cluster>> votes = {
      {0, 0, 1, 1, 2, 2}, {5, 5, 5, 3, 4, 4}, {1, 1, 0, 0, 0, 0}, {2, 2, 0, 0, 1, 1}};
  const std::vector<double> sizes(6, 1);
  EXPECT_EQ(consensus_of(votes, sizes, 1), (std::vector<Cluster>{0, 0, 1, 1, 2, 2}));
  EXPECT_EQ(cluster_count(consensus_of(votes, sizes, 3)), 1U);
}

RC_GTEST_PROP(Jitter, PassesNoOtherValueAndLeavesNoTies, (std::uint64_t seed)) {
  Random random(seed);
  std::vector<float> column(40);
  for (float& value : column) value = static_cast<float>(random.below(6) * random.below(3));
  column[0] = 20;
  std::vector<float> jittered = column;
  Jitter(column, false).add_to(jittered, random);
  for (std::size_t a = 0; a < column.size(); ++a) {
    for (std::size_t b = 0; b < column.size(); ++b) {
      if (column[a] < column[b]) RC_ASSERT(jittered[a] <= column[b] && column[a] <= jittered[b]);
    }
  }
  RC_ASSERT(std::set(jittered.begin(), jittered.end()).size() >= column.size() - 3);
}

RC_GTEST_PROP(Clusters, OneMoreSplitsOneOfThem, (std::uint64_t seed)) {
  Prepared rows = {random_rows(60, 2, seed), {}, {}};
  for (std::size_t i = 0; i < 60; ++i) {
    rows.values(i, 0) += static_cast<float>(i % (1 + seed % 4) * 2);
  }
  const Map map = map_of(rows, 16);
  const Placement placement = place(map, rows);
  const std::size_t count = 1 + seed % 5;
  const std::vector<Cluster> fewer = find_clusters(map, rows, placement, {count, {}, 1});
  const std::vector<Cluster> more = find_clusters(map, rows, placement, {count + 1, {}, 1});
  std::set<std::pair<Cluster, Cluster>> pairs;
  for (std::size_t unit = 0; unit < more.size(); ++unit) pairs.emplace(fewer[unit], more[unit]);
  RC_ASSERT(cluster_count(fewer) == count);
  RC_ASSERT(pairs.size() == count + 1);
}

}  // namespace
}  // namespace tessom
