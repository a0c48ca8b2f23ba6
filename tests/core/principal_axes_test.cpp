#include "tessom/core/principal_axes.h"

#include <gtest/gtest.h>

#include <cmath>

#include "search/rows.h"

namespace tessom::test {
namespace {

TEST(PrincipalAxes, FindsThePlantedOnesInNarrowAndWideRows) {
  for (const std::size_t columns : {3U, 40U, 300U}) {
    Random random(1);
    Matrix<float> rows = noise(800, columns, random);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      const float along = row % 2 == 0 ? 50 : -50;
      rows(row, 0) += 1000 + 0.6F * along;
      rows(row, 1) += row % 4 < 2 ? 20 : -20;
      rows(row, 2) -= 0.8F * along;
    }
    const PrincipalAxes axes = principal_axes(Samples(rows), 2);
    ASSERT_EQ(axes.deviations.size(), 2U);
    EXPECT_NEAR(axes.mean[0], 1000, 0.1);
    EXPECT_NEAR(axes.deviations[0], 50, 0.1);
    EXPECT_NEAR(axes.deviations[1], 20, 0.1);
    EXPECT_NEAR(axes.directions(0, 0), -0.6, 0.01);
    EXPECT_NEAR(axes.directions(0, 2), 0.8, 0.01);
    EXPECT_NEAR(axes.directions(1, 1), 1, 0.01);
  }
}

TEST(PrincipalAxes, GivesNoMoreThanTheRowsSpan) {
  for (const std::size_t columns : {4U, 200U}) {
    Random random(2);
    for (const std::size_t count : {1U, 2U, 3U}) {
      const Matrix<float> rows = noise(count, columns, random);
      EXPECT_EQ(principal_axes(Samples(rows), 3).deviations.size(), count - 1);
    }
  }
}

TEST(PrincipalAxes, CountsWeightsAndSkipsGaps) {
  const std::vector<float> values = {0, 4, 100, static_cast<float>(missing_value)};
  const std::vector<double> weights = {3, 1, 0, 5};
  const PrincipalAxes axes = principal_axes(Samples(values, 1, weights), 1);
  EXPECT_DOUBLE_EQ(axes.mean[0], 1);
  EXPECT_NEAR(axes.deviations.at(0), std::sqrt(3), 1e-6);
}

}  // namespace
}  // namespace tessom::test
