// Each geometry, through the interface alone, against distances in closed form.
#include "tessom/geometry/geometry.h"

#include <cmath>
#include <numbers>

#include "support/checks.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/fit/flow.h"
#include "tessom/table/read.h"

namespace tessom {
namespace {

class Geometries : public ::testing::Test {
 protected:
  // From the row at (1, 1) to prototypes at (5, 1) and (1, 6), and between those.
  void expect_distances(const tessom::Setup& setup, const std::array<double, 3>& wanted) {
    const Geometry& geometry = *setup.geometry;
    rows_.prepare({setup.preparation, 0});
    geometry.complete(table_, rows_.rows());
    Matrix<double> values(2, 2);
    std::ranges::copy(std::array{5.0, 1.0, 1.0, 6.0}, values.values().begin());
    const Points held = geometry.points_at(values, setup.preparation);
    const PointsView points = {held.values, held.exact};

    const Matrix<double> all = geometry.distances(points, rows_.rows(), 1);
    EXPECT_NEAR(all.row(0)[0], wanted[0], 1e-5);
    EXPECT_NEAR(all.row(0)[1], wanted[1], 1e-5);
    EXPECT_NEAR(geometry.between(points, {{0, 1}})[0], wanted[2], 1e-5);
    const Placement placement = geometry.place(points, rows_.rows(), true, 1);
    EXPECT_EQ(placement.winners[0], wanted[0] < wanted[1] ? 0U : 1U);
    EXPECT_NEAR(placement.distances[0], std::min(wanted[0], wanted[1]), 1e-5);
  }

  tessom::Setup vectors(Metric metric) {
    return set_up(rows_, {.training = {.metric = metric}, .columns = {.scaling = Scaling::none}},
                  notes_);
  }

  test::Folder folder_;
  Table table_ = read_table(folder_.write("rows.csv", "x,y\n1,1\n6,2\n0,7\n"));
  LocalDataset rows_ = LocalDataset(table_);
  std::vector<std::string> notes_;
};

TEST_F(Geometries, OfVectorsMeasureByTheirMetric) {
  expect_distances(vectors(Metric::euclidean), {4, 5, std::sqrt(41)});
  expect_distances(vectors(Metric::manhattan), {4, 5, 9});
  expect_distances(vectors(Metric::chebyshev), {4, 5, 5});
  expect_distances(vectors(Metric::bray_curtis), {4.0 / 8, 5.0 / 9, 9.0 / 13});
  expect_distances(vectors(Metric::cosine),
                   {1 - 6 / std::sqrt(52), 1 - 7 / std::sqrt(74), 1 - 11 / std::sqrt(26 * 37)});
}

TEST_F(Geometries, OfPathsGoAroundAWallAndSaveIt) {
  const Polygon wall = {{{2, -9}, {4, -9}, {4, 2}, {2, 2}, {2, -9}}};
  const std::array<double, 3> wanted = {2 + 2 * std::numbers::sqrt2, 5, std::sqrt(41)};
  tessom::Setup setup =
      set_up(rows_, {.regions = Regions{Coordinates::planar, {wall}, {}}}, notes_);
  expect_distances(setup, wanted);

  Matrix<double> origin(1, 2);
  Points points = setup.geometry->points_at(origin, setup.preparation);
  Json description;
  setup.geometry->save({points.values, points.exact}, description);
  setup.geometry = load_geometry(description, setup.preparation, Metric::euclidean, points);
  expect_distances(setup, wanted);
}

}  // namespace
}  // namespace tessom
