#include "tessom/search/nearest.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "search/rows.h"
#include "search/targets.h"
#include "support/checks.h"
#include "tessom/search/moving_prototypes.h"
#include "tessom/search/placement.h"
#include "tessom/search/searcher.h"

namespace tessom::test {
namespace {

constexpr std::array all_metrics = {Metric::euclidean, Metric::manhattan, Metric::chebyshev,
                                    Metric::cosine, Metric::bray_curtis};

// The float64 brute force, and what it allows a search to answer.
class Truth {
 public:
  Truth(const Samples& samples, const Prototypes& prototypes, Metric metric)
      : metric_(metric), distances_(samples.rows(), prototypes.rows()) {
    for (std::size_t row = 0; row < samples.rows(); ++row) {
      const std::span<const float> values = samples.row(row);
      double* const out = distances_.row(row).data();
      std::array<double, 2> least = {HUGE_VAL, HUGE_VAL};
      for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
        out[unit] = distance(metric, values, prototypes.row(unit));
        if (out[unit] < least[1]) {
          least = {std::min(least[0], out[unit]), std::max(least[0], out[unit])};
        }
      }
      least_.push_back(least);
    }
    std::set<std::vector<float>> seen;
    for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
      const auto values = prototypes.row(unit);
      is_copy_.push_back(!seen.emplace(values.begin(), values.end()).second);
    }
  }

  // Rank 0 is the winner and rank 1 the runner-up.
  bool allows(std::size_t row, std::size_t rank, Unit unit) const {
    const double wanted = least_[row][rank];
    if (std::isinf(wanted) || unit == no_unit) return std::isinf(wanted) && unit == no_unit;
    if (rank == 0 && is_copy_[unit]) return false;
    // A float holds a direction to about 1e-7, and 1 - cos is half the square of a chord.
    const double direction = metric_ == Metric::cosine ? 1e-6 * std::sqrt(wanted) + 1e-13 : 0;
    return std::abs(distances_(row, unit) - wanted) <= 2e-6 * wanted + direction;
  }

  std::size_t mistakes(std::span<const Unit> units, std::size_t rank = 0) const {
    std::size_t count = 0;
    for (std::size_t row = 0; row < least_.size(); ++row) {
      count += allows(row, rank, units[row]) ? 0 : 1;
    }
    return count;
  }

 private:
  Metric metric_;
  Matrix<double> distances_;
  std::vector<std::array<double, 2>> least_;
  std::vector<bool> is_copy_;
};

struct Case {
  Matrix<float> rows;
  Prototypes prototypes;
};

template <class Item>
Item one_of(std::initializer_list<Item> items, Random& random) {
  return items.begin()[random.below(items.size())];
}

// Adds what breaks a careless search: copies, exact hits, zeros, missing values, and a far-off
// origin.
void roughen(Case& made, Random& random) {
  const auto any_unit = [&] { return made.prototypes.row(random.below(made.prototypes.rows())); };
  const auto any_row = [&] { return made.rows.row(random.below(made.rows.rows())); };
  for (std::size_t left = random.below(made.prototypes.rows() / 4 + 2); left > 0; --left) {
    const auto source = any_unit();
    const auto copy = any_unit();
    if (source.data() != copy.data()) std::ranges::copy(source, copy.begin());
    std::ranges::copy(any_unit(), any_row().begin());
  }
  if (random.below(3) == 0) std::ranges::fill(any_unit(), 0.0F);
  if (random.below(3) == 0) std::ranges::fill(any_row(), 0.0F);
  const float offset = one_of({0.0F, 0.0F, 30.0F, 1e4F}, random);
  const float scale = one_of({1.0F, 1.0F, 1e-6F, 1e9F}, random);
  for (Matrix<float>* matrix : {&made.rows, &made.prototypes}) {
    for (float& value : matrix->values()) value = (value + offset) * scale;
  }
  punch_gaps(made.rows, one_of({0.0, 0.0, 0.002, 0.4}, random), random);
}

void expect_brute_force(const Case& made, Metric metric) {
  const Samples samples(made.rows);
  const Truth truth(samples, made.prototypes, metric);
  on_every_target([&] {
    const NearestTwo two = nearest_two(samples, made.prototypes, {metric});
    RC_ASSERT(truth.mistakes(nearest(samples, made.prototypes, {metric})) == 0U);
    RC_ASSERT(truth.mistakes(two.winners) == 0U);
    RC_ASSERT(truth.mistakes(two.runners_up, 1) == 0U);
    const MovingPrototypes moving(made.prototypes, metric);
    for (std::size_t row = 0; row < std::min<std::size_t>(samples.rows(), 20); ++row) {
      if (!samples.counts(row)) continue;
      RC_ASSERT(two.winners[row] != two.runners_up[row]);
      RC_ASSERT(truth.allows(row, 0, moving.winner(samples.row(row))));
    }
  });
}

TEST(Nearest, EqualsBruteForceOnEveryTarget) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    const auto columns = one_of<std::size_t>({1, 2, 3, 5, 9, 16, 37}, random);
    Case made = {noise(1 + random.below(90), columns, random),
                 noise(1 + random.below(80), columns, random)};
    roughen(made, random);
    for (const Metric metric : all_metrics) expect_brute_force(made, metric);
  }));
}

// The rows whose units differ, other than by a tie within rounding between distinct prototypes.
std::size_t worse_than_dense(const Case& made, std::span<const Unit> found,
                             std::span<const Unit> dense, Metric metric = Metric::euclidean) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < dense.size(); ++row) {
    if (found[row] == dense[row]) continue;
    const auto to = [&](Unit unit) {
      return distance(metric, made.rows.row(row), made.prototypes.row(unit));
    };
    const bool is_copy =
        std::ranges::equal(made.prototypes.row(found[row]), made.prototypes.row(dense[row]));
    const double apart = to(dense[row]);
    const double direction = metric == Metric::cosine ? 1e-6 * std::sqrt(apart) + 1e-13 : 0;
    count += is_copy || std::abs(to(found[row]) - apart) > 2e-6 * apart + direction ? 1 : 0;
  }
  return count;
}

// The dense search stands in for the brute force, which the test above ties it to. The second
// search starts from the winners of the first, as an epoch does.
void expect_dense_answers(const Case& made, Metric metric) {
  const Samples samples(made.rows);
  Prototypes earlier = made.prototypes;
  for (float& value : earlier.values()) value *= 1.00001F;
  const NearestTwo dense = nearest_two(samples, made.prototypes, {metric, 0, Pruning::never});
  on_every_target([&] {
    Searcher searcher(samples, {metric});
    searcher.search(earlier);
    searcher.search(earlier);  // From here on it keeps the rows' sketches.
    searcher.search(made.prototypes);
    EXPECT_EQ(worse_than_dense(made, searcher.winners(), dense.winners, metric), 0U);
    const Placement placed = place(samples, made.prototypes, {metric}, true);
    EXPECT_EQ(worse_than_dense(made, placed.winners, dense.winners, metric), 0U);
    EXPECT_EQ(worse_than_dense(made, placed.runners_up, dense.runners_up, metric), 0U);
  });
}

TEST(PrunedSearch, GivesTheDenseAnswersOnEveryTarget) {
  Random random(1);
  for (const std::size_t columns : {1U, 2U, 2U, 3U, 3U, 4U, 5U, 7U, 9U, 18U, 41U}) {
    for (const float thickness : {0.0F, 0.3F}) {
      Case made = {sheet(1000 + random.below(50), columns, thickness, random),
                   sheet(128 + random.below(300), columns, thickness / 4, random)};
      roughen(made, random);
      SCOPED_TRACE(columns);
      expect_dense_answers(made, Metric::euclidean);
      expect_dense_answers(made,
                           one_of({Metric::manhattan, Metric::chebyshev, Metric::cosine}, random));
    }
  }
}

// Few rows get no axes, few units get no balls, and thick prototypes need many axes.
TEST(PrunedSearch, ScreensLongRowsExactly) {
  Random random(6);
  for (std::size_t turn = 0; turn < 12; ++turn) {
    const auto columns = one_of<std::size_t>({129, 150, 207}, random);
    const float thickness = one_of({0.0F, 0.1F, 1.0F}, random);
    Case made = {
        sheet(turn % 4 == 0 ? 300 : 1600, columns, thickness, random),
        sheet(one_of<std::size_t>({17, 100, 257}, random), columns, thickness / 4, random)};
    if (turn % 2 == 0) {
      roughen(made, random);
    } else {
      for (float& value : made.prototypes.row(0)) value *= 1e4F;
      punch_gaps(made.rows, turn % 4 == 1 ? 0.1 : 0, random);
    }
    SCOPED_TRACE(turn);
    expect_dense_answers(made, turn % 6 > 3 ? Metric::cosine : Metric::euclidean);
  }
}

TEST(PrunedSearch, PaysWithMissingValuesAndUnderOtherMetrics) {
  Random random(7);
  for (const std::size_t columns : {8U, 200U}) {
    Matrix<float> rows = sheet(3000, columns, 0.02F, random);
    const Prototypes prototypes = sheet(1000, columns, 0, random);
    for (const Metric metric : {Metric::manhattan, Metric::chebyshev, Metric::cosine}) {
      EXPECT_LT(Searcher(Samples(rows), {metric}).search(prototypes), 0.4) << name_of(metric);
    }
    punch_gaps(rows, 0.1, random);
    EXPECT_LT(Searcher(Samples(rows), {}).search(prototypes), 0.5) << columns;
  }
}

TEST(PrunedSearch, KeepsTiesOnAGridOfWholeNumbers) {
  Random random(2);
  for (const std::size_t columns : {3U, 290U}) {
    Case made = {Matrix<float>(1000, columns), Prototypes(300, columns)};
    for (std::size_t k = 0; k < 3; ++k) {
      for (std::size_t row = 0; row < 1000; ++row) {
        made.rows(row, k) = static_cast<float>(random.below(16));
      }
      for (std::size_t unit = 0; unit < 300; ++unit) {
        made.prototypes(unit, k) = static_cast<float>(2 * random.below(8));
      }
    }
    const Samples samples(made.rows);
    const NearestTwo dense = nearest_two(samples, made.prototypes, {.pruning = Pruning::never});
    on_every_target([&] {
      const NearestTwo pruned = nearest_two(samples, made.prototypes);
      EXPECT_EQ(pruned.winners, dense.winners);
      EXPECT_EQ(pruned.runners_up, dense.runners_up);
    });
  }
}

TEST(PrunedSearch, SkipsMostOfASmoothMapAndGivesUpOnNoise) {
  Random random(3);
  for (const std::size_t columns : {8U, 200U}) {
    const Matrix<float> rows = sheet(3000, columns, 0.02F, random);
    EXPECT_LT(Searcher(Samples(rows), {}).search(sheet(1000, columns, 0, random)), 0.4);
  }
  const Case made = {noise(8000, 30, random), noise(200, 30, random)};
  const Samples samples(made.rows);
  Searcher searcher(samples, {});
  EXPECT_NEAR(searcher.search(made.prototypes), 1, 0.2);
  const std::vector<Unit> dense = nearest(samples, made.prototypes, {.pruning = Pruning::never});
  EXPECT_EQ(worse_than_dense(made, searcher.winners(), dense), 0U);
}

TEST(PrunedSearch, WideRowsThatAreAllGapsHaveNoUnit) {
  const Matrix<float> rows(1000, 150, static_cast<float>(missing_value));
  EXPECT_EQ(nearest(Samples(rows), Prototypes(128, 150)), std::vector<Unit>(1000, no_unit));
}

TEST(Nearest, EveryTargetIsReallyRun) {
  std::set<std::string_view> names;
  on_every_target([&] { names.insert(simd_target()); });
  EXPECT_EQ(names.size(), hwy::SupportedAndGeneratedTargets().size());
}

TEST(Distance, FollowsItsFormulaOverTheKnownColumns) {
  const std::array<float, 3> row = {3, static_cast<float>(missing_value), 0};
  const std::array<float, 3> prototype = {6, 100, 8};
  EXPECT_DOUBLE_EQ(distance(Metric::euclidean, row, prototype), std::sqrt(73 * 1.5));
  EXPECT_DOUBLE_EQ(distance(Metric::manhattan, row, prototype), 11 * 1.5);
  EXPECT_DOUBLE_EQ(distance(Metric::chebyshev, row, prototype), 8);
  EXPECT_DOUBLE_EQ(distance(Metric::cosine, row, prototype), 0.4);
}

TEST(Distance, ATableHasEachPairsOwn) {
  Random random(8);
  for (const double missing : {0.0, 0.3}) {
    Matrix<float> rows = noise(37, 21, random);
    punch_gaps(rows, missing, random);
    std::ranges::fill(rows.row(1), missing > 0 ? static_cast<float>(missing_value) : 0);
    const Prototypes prototypes = noise(19, 21, random);
    on_every_target([&] {
      for (const Metric metric : all_metrics) {
        const Matrix<double> all = DistanceTable(prototypes, metric).from(Samples(rows), 2);
        for (std::size_t i = 0; i < all.values().size(); ++i) {
          const double own = distance(metric, rows.row(i / 19), prototypes.row(i % 19));
          ASSERT_EQ(std::isnan(all.values()[i]), std::isnan(own));
          ASSERT_FALSE(std::abs(all.values()[i] - own) > 1e-13);
        }
      }
    });
  }
}

TEST(Nearest, ARowWithNothingKnownHasNoUnitAndNoDistance) {
  Matrix<float> rows(2, 2, static_cast<float>(missing_value));
  rows(1, 0) = 3;
  const Samples samples(rows);
  const Prototypes prototypes(1, 2);
  const std::vector<Unit> winners = nearest(samples, prototypes);
  EXPECT_EQ(winners, (std::vector<Unit>{no_unit, 0}));
  const std::vector<double> distances = distances_to(samples, prototypes, winners);
  EXPECT_TRUE(std::isnan(distances[0]));
  EXPECT_DOUBLE_EQ(distances[1], std::sqrt(18));
}

TEST(Nearest, RefusesPrototypesThatDoNotFit) {
  const Matrix<float> rows(4, 3);
  EXPECT_TRUE(fails_with("have 2", [&] { nearest(Samples(rows), Prototypes(5, 2)); }));
  EXPECT_TRUE(fails_with("not 0", [&] { nearest_two(Samples(rows), Prototypes(0, 3)); }));
}

// Prototypes along one line differ in angle only by rounding.
TEST(Nearest, TheCosinesTiesGoTheSameWayInEveryKernel) {
  Random random(9);
  for (const std::size_t columns : {8U, 150U}) {
    const Matrix<float> lines = noise(9, columns, random);
    const auto along_lines = [&](std::size_t count) {
      Matrix<float> points(count, columns);
      for (std::size_t i = 0; i < count; ++i) {
        const auto length = static_cast<float>(0.5 + random.uniform());
        for (std::size_t k = 0; k < columns; ++k) points(i, k) = length * lines(i % 9, k);
      }
      return points;
    };
    const Matrix<float> rows = along_lines(1000);
    const Prototypes prototypes = along_lines(272);
    EXPECT_EQ(nearest(Samples(rows), prototypes, {Metric::cosine}),
              nearest(Samples(rows), prototypes, {Metric::cosine, 0, Pruning::never}));
  }
}

TEST(Nearest, TheCosineOfATinyRowIsThatOfItsDirection) {
  Random random(10);
  Matrix<float> rows = noise(300, 6, random);
  const Prototypes prototypes = noise(20, 6, random);
  const NearestTwo expected = nearest_two(Samples(rows), prototypes, {Metric::cosine});
  for (float& value : rows.values()) value *= 0x1p-100F;
  EXPECT_EQ(nearest(Samples(rows), prototypes, {Metric::cosine}), expected.winners);
  EXPECT_EQ(nearest_two(Samples(rows), prototypes, {Metric::cosine}).runners_up,
            expected.runners_up);
}

// Small whole numbers make many ties, and thirds make them depend on the order of adding.
TEST(Nearest, ALoneRowHasTheWinnerThatItHasAmongMany) {
  Random random(5);
  for (const std::size_t columns : {1U, 7U, 16U, 50U, 300U}) {
    Matrix<float> rows = noise(300, columns, random);
    Prototypes prototypes = noise(60, columns, random);
    for (Matrix<float>* each : {&rows, &prototypes}) {
      for (float& value : each->values()) value = std::round(value) / 3;
    }
    const std::vector<Unit> among_many = nearest(Samples(rows), prototypes);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      ASSERT_EQ(nearest(Samples(rows.row(row), columns), prototypes)[0], among_many[row]);
    }
  }
}

}  // namespace
}  // namespace tessom::test
