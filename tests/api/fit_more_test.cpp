#include "tessom/api/fit_more.h"

#include <numeric>

#include "support/checks.h"
#include "tessom/api/score.h"
#include "tessom/model/placement.h"
#include "tessom/table/arrays.h"

namespace tessom::test {
namespace {

TEST(Arrays, AreReadInPlaceWithAnySteps) {
  std::vector<std::int16_t> by_column = {1, 2, 3, 10, 20, 30};
  const std::vector<float> backwards = {0.5F, static_cast<float>(missing_value), 2.5F};
  const Table table = table_of(
      {.rows = 3,
       .parts = {NumberArray{by_column.data(), 2, 1, 3}, NumberArray{&backwards.back(), 1, -1}},
       .names = {"a", "a", "b"}});
  by_column[5] = 31;
  EXPECT_EQ(table.columns[1].name, "a_2");
  EXPECT_EQ(numbers_of(table, table.columns[1]), (std::vector<double>{10, 20, 31}));
  EXPECT_EQ(numbers_of(table, table.columns[2])[0], 2.5);
  EXPECT_EQ(table.columns[2].missing, 1);
}

// The second batch is from a stretch of the line that the first never reached.
TEST(FitMore, AChainCoversBothBatchesAndKeepsTheirMean) {
  std::vector<double> line(200);
  std::iota(line.begin(), line.end(), 0);
  const auto rows = [&](std::size_t first, std::size_t count) {
    return table_of({.rows = count, .parts = {NumberArray{&line[first]}}});
  };
  const FitOptions options = {.lattice = LatticeRequest{LatticeKind::chain, {10}},
                              .training = {.refine = false},
                              .columns = {.scaling = Scaling::none}};
  const Map first = fit(rows(0, 100), options);
  const FitMore more = fit_more(first, digest_of(first, rows(0, 100)), rows(100, 100));
  EXPECT_LT(mse(more.fit.map, rows(0, 200)), 1.2 * mse(fit(rows(0, 200), options), rows(0, 200)));

  const Matrix<double> means = in_data_units(more.digest.means, first.preparation);
  const std::vector<double>& weights = more.digest.weights;
  EXPECT_NEAR(std::inner_product(weights.begin(), weights.end(), means.values().begin(), 0.0) / 200,
              99.5, 1e-4);

  std::vector<std::string> notes;
  const Matrix<double> distances = all_distances(more.fit.map, rows(7, 1), notes);
  EXPECT_NEAR(distances(0, 4), std::abs(7 - in_data_units(more.fit.map)(4, 0)), 1e-4);
}

}  // namespace
}  // namespace tessom::test
