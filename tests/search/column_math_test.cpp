#include "tessom/search/column_math.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "search/targets.h"
#include "tessom/core/random.h"
#include "tessom/preprocess/moments.h"

namespace tessom::test {
namespace {

// Small whole numbers, so that every sum is exact and the extremes recur.
Matrix<double> block_of(std::size_t rows, std::size_t columns, Random& random) {
  Matrix<double> block(rows, columns);
  for (double& value : block.values()) {
    value = random.below(8) == 0 ? missing_value : static_cast<double>(random.below(9)) - 4;
  }
  return block;
}

void add_one_by_one(const Matrix<double>& block, const std::vector<double>& weights,
                    std::vector<Moments>& moments) {
  for (std::size_t i = 0; i < block.values().size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i / block.columns()];
    if (weight > 0) moments[i % block.columns()].add(block.values()[i], weight);
  }
}

TEST(ColumnMath, MomentsEqualThoseAddedOneByOne) {
  Random random(1);
  on_every_target([&] {
    for (std::size_t columns = 1; columns < 18; ++columns) {
      ColumnMoments found(std::vector<double>(columns, 1));
      std::vector<Moments> expected(columns, {.origin = 1});
      for (const std::size_t rows : {3U, 20U, 1U}) {
        const Matrix<double> block = block_of(rows, columns, random);
        std::vector<double> weights(columns % 2 * rows);
        for (double& weight : weights) weight = static_cast<double>(random.below(4)) / 2;
        add_moments(block, weights, found);
        add_one_by_one(block, weights, expected);
      }
      for (std::size_t k = 0; const Moments& own : expected) {
        EXPECT_EQ(std::tie(found.powers[0][k], found.powers[1][k], found.powers[2][k],
                           found.powers[3][k], found.powers[4][k]),
                  std::tie(own.weight, own.sum, own.squares, own.cubes, own.fourth_powers));
        EXPECT_EQ(std::tie(found.least[k], found.greatest[k], found.at_least[k],
                           found.at_greatest[k], found.one_row[k]),
                  std::tie(own.least, own.greatest, own.at_least, own.at_greatest, own.one_row));
        ++k;
      }
    }
  });
}

TEST(ColumnMath, ScalingFindsEachValueOutOfRange) {
  Random random(2);
  on_every_target([&] {
    for (std::size_t columns = 1; columns < 18; ++columns) {
      const Matrix<double> block = block_of(5, columns, random);
      const auto all = [&](double value) { return std::vector<double>(columns, value); };
      std::vector<float> scaled(block.values().size());
      std::vector<std::size_t> beyond;
      const bool has_missing =
          scale_block(block, {all(1), all(0.5), all(-3), all(2)}, scaled.data(), beyond);
      EXPECT_EQ(has_missing, known_columns(scaled) < scaled.size());
      for (std::size_t i = 0; const double value : block.values()) {
        EXPECT_TRUE(std::isnan(value) ? std::isnan(scaled[i]) : scaled[i] == (value - 1) / 2);
        EXPECT_EQ(std::ranges::count(beyond, i++), value < -3 || value > 2 ? 1 : 0);
      }
    }
  });
}

}  // namespace
}  // namespace tessom::test
