#include "tessom/train/train.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "search/rows.h"
#include "search/targets.h"
#include "support/checks.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/lattice/graph.h"
#include "tessom/lattice/grid.h"
#include "tessom/search/moving_prototypes.h"
#include "tessom/search/nearest.h"
#include "tessom/train/batch.h"
#include "tessom/train/row_stream.h"
#include "tessom/train/start.h"

namespace tessom::test {
namespace {

constexpr std::array all_kernels = {Kernel::gaussian, Kernel::bubble, Kernel::cut_gaussian,
                                    Kernel::epanechnikov, Kernel::exponential};

std::vector<Lattice> all_lattices() {
  std::vector<Lattice> all = {chain(9), ring(9), graph({{0, 1}, {1, 2}, {2, 3}, {1, 4}, {4, 5}}),
                              graph({{0, 1}, {1, 2}}, {{0, 0, 0}, {3, 1, 0}, {2, 5, 0}})};
  std::vector<Point> stretched(20);
  for (std::size_t unit = 0; unit < 20; ++unit) {
    stretched[unit] = {3 * square(5, 4).position(unit)[0], 2 * square(5, 4).position(unit)[1], 0};
  }
  all.push_back(graph(square(5, 4).links(), stretched));
  for (const Wrap wrap : {Wrap::none, Wrap::cylinder, Wrap::torus}) {
    all.insert(all.end(), {hexagonal(5, 6, wrap), square(7, 3, wrap), triangular(6, 4, wrap),
                           cairo(4, 6, wrap), prismatic(5, 8, wrap), cubic(4, 3, 3, wrap)});
  }
  return all;
}

double theta(Kernel kernel, double d, double sigma) {
  if (sigma == 0) return d == 0 ? 1 : 0;
  const double gaussian = std::exp(-d * d / (2 * sigma * sigma));
  const double bubble = d <= sigma + 1e-9 ? 1 : 0;
  switch (kernel) {
    case Kernel::gaussian:
      return gaussian;
    case Kernel::bubble:
      return bubble;
    case Kernel::cut_gaussian:
      return gaussian * bubble;
    case Kernel::epanechnikov:
      return d < sigma - 1e-9 ? 1 - d * d / (sigma * sigma) : 0;
    default:
      return std::exp(-d / (sigma * sigma));
  }
}

std::size_t winner_of(std::span<const float> row, const Prototypes& prototypes, Metric metric) {
  std::size_t winner = 0;
  double least = HUGE_VAL;
  for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
    const double length = distance(metric, row, prototypes.row(unit));
    if (length < least) winner = unit;
    least = std::min(least, length);
  }
  return winner;
}

// Eq. 10 of Díaz Ramos 2020, on the rows in their order, with σ and η falling in straight lines.
Prototypes plain_online(const Samples& samples, const Lattice& lattice, const Training& training,
                        Prototypes prototypes) {
  const std::size_t steps = *training.steps;
  for (std::size_t step = 0; step < steps; ++step) {
    const double p = steps > 1 ? static_cast<double>(step) / static_cast<double>(steps - 1) : 1;
    const double sigma = std::lerp(training.sigma->start, training.sigma->end, p);
    const double rate = std::lerp(training.rate->start, training.rate->end, p);
    const auto row = samples.row(step % samples.rows());
    const std::size_t winner = winner_of(row, prototypes, training.metric);
    for (std::size_t unit = 0; unit < lattice.units(); ++unit) {
      const double pull = rate * theta(training.kernel, lattice.distance(winner, unit), sigma);
      for (std::size_t k = 0; float& w : prototypes.row(unit)) {
        if (!std::isnan(row[k])) w = static_cast<float>(w + pull * (double{row[k]} - w));
        ++k;
      }
    }
  }
  return prototypes;
}

Prototypes plain_batch_epoch(const Samples& samples, const Lattice& lattice, Kernel kernel,
                             double sigma, Prototypes prototypes) {
  const std::size_t columns = samples.columns();
  Matrix<double> sums(lattice.units(), columns);
  Matrix<double> weights(lattice.units(), columns);
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    const std::size_t winner = winner_of(samples.row(row), prototypes, Metric::euclidean);
    for (std::size_t k = 0; const float x : samples.row(row)) {
      if (!std::isnan(x)) sums(winner, k) += samples.weight(row) * x;
      if (!std::isnan(x)) weights(winner, k) += samples.weight(row);
      ++k;
    }
  }
  for (std::size_t unit = 0; unit < lattice.units(); ++unit) {
    std::vector<double> sum(columns);
    std::vector<double> weight(columns);
    for (std::size_t other = 0; other < lattice.units(); ++other) {
      const double pull = theta(kernel, lattice.distance(other, unit), sigma);
      for (std::size_t k = 0; k < columns; ++k) {
        sum[k] += pull * sums(other, k);
        weight[k] += pull * weights(other, k);
      }
    }
    for (std::size_t k = 0; k < columns; ++k) {
      if (weight[k] > 0) prototypes(unit, k) = static_cast<float>(sum[k] / weight[k]);
    }
  }
  return prototypes;
}

// Infinite if either holds a NaN.
double furthest_apart(const Prototypes& a, const Prototypes& b) {
  double most = 0;
  for (std::size_t i = 0; i < a.values().size(); ++i) {
    const double apart = std::abs(double{a.values()[i]} - b.values()[i]);
    most = std::isnan(apart) ? HUGE_VAL : std::max(most, apart);
  }
  return most;
}

Training given_steps(std::size_t steps, Schedule sigma, Kernel kernel) {
  return {.steps = steps,
          .order = Order::given,
          .sigma = sigma,
          .rate = Schedule{0.6, 0.2},
          .decay = Decay::linear,
          .kernel = kernel};
}

TEST(Online, StepsFollowEquationTenOnEveryLatticeAndKernel) {
  Random random(1);
  Matrix<float> rows = noise(5, 4, random);
  rows(2, 1) = static_cast<float>(missing_value);
  const Samples samples(rows);
  for (const Lattice& lattice : all_lattices()) {
    const Prototypes start = noise(lattice.units(), 4, random);
    for (const Kernel kernel : all_kernels) {
      for (const Training& training :
           {given_steps(1, {2}, kernel), given_steps(7, {2, 0}, kernel)}) {
        SCOPED_TRACE(describe(lattice.shape()) + " " + std::string(name_of(kernel)));
        const Prototypes expected = plain_online(samples, lattice, training, start);
        on_every_target([&] {
          EXPECT_LT(furthest_apart(train(samples, lattice, training, start), expected), 1e-6);
        });
      }
    }
  }
}

TEST(Online, ALargeMapFollowsEquationTenInEveryMetric) {
  Random random(2);
  const Matrix<float> rows = noise(40, 35, random);
  for (const Lattice& lattice : {hexagonal(23, 14), cairo(22, 14, Wrap::torus)}) {
    const Prototypes start = noise(lattice.units(), 35, random);
    for (const Metric metric :
         {Metric::euclidean, Metric::manhattan, Metric::chebyshev, Metric::cosine}) {
      Training training = given_steps(60, {3, 0.3}, Kernel::gaussian);
      training.metric = metric;
      const Prototypes expected = plain_online(Samples(rows), lattice, training, start);
      on_every_target([&] {
        EXPECT_LT(furthest_apart(train(Samples(rows), lattice, training, start), expected), 2e-6);
      });
    }
  }
}

TEST(Online, ThreadsShareAStepAndChangeNoBit) {
  Random random(11);
  Matrix<float> rows = noise(50, 70, random);
  rows(3, 5) = static_cast<float>(missing_value);
  rows(4, 6) = 0;
  for (const Lattice& lattice : {triangular(30, 22, Wrap::torus), prismatic(37, 18)}) {
    Prototypes start = noise(lattice.units(), 70, random);
    Training training = given_steps(80, {4, 0.3}, Kernel::gaussian);
    const auto with = [&](std::size_t threads) {
      training.threads = threads;
      return train(Samples(rows), lattice, training, start);
    };
    EXPECT_LT(furthest_apart(with(2), plain_online(Samples(rows), lattice, training, start)), 2e-6);
    // Every unit ties at first, and more than one run of steps follows.
    start = Prototypes(lattice.units(), 70);
    training.steps = 2500;
    const Prototypes alone = with(1);
    EXPECT_EQ(with(2), alone);
    EXPECT_EQ(with(7), alone);
  }
}

TEST(Online, ATieGoesToTheLowestUnitWhicheverWayASweepGoes) {
  const Matrix<float> rows(1, 1, 1);
  Prototypes expected(300, 1);
  for (std::size_t unit = 0; unit < 70; ++unit) expected(unit, 0) = 5;
  const Prototypes start = expected;
  expected(70, 0) = 1;
  Training training = given_steps(1, {0}, Kernel::gaussian);
  training.rate = Schedule{1};
  on_every_target([&] {
    EXPECT_EQ(train(Samples(rows), chain(300), training, start), expected);
    EXPECT_EQ(MovingPrototypes(start, Metric::euclidean, 3).winner(rows.row(0)), 70);
  });
}

TEST(Online, SigmaZeroMovesTheWinnerAlone) {
  const Matrix<float> rows(1, 1, 10);
  Prototypes start(3, 1);
  start(1, 0) = 5;
  Prototypes expected = start;
  expected(1, 0) = 6;
  for (const Kernel kernel : all_kernels) {
    EXPECT_EQ(train(Samples(rows), chain(3), given_steps(1, {0}, kernel), start), expected);
  }
}

TEST(Batch, AnEpochIsTheWeightedMeanOnEveryLatticeAndKernel) {
  Random random(3);
  std::vector<double> weights(60);
  for (double& weight : weights) weight = static_cast<double>(random.below(4));
  for (const Lattice& lattice : all_lattices()) {
    for (const Kernel kernel : all_kernels) {
      SCOPED_TRACE(describe(lattice.shape()) + " " + std::string(name_of(kernel)));
      const std::size_t columns = 1 + random.below(9);
      Matrix<float> rows = noise(60, columns, random);
      punch_gaps(rows, 0.2 * static_cast<double>(random.below(2)), random);
      const Samples samples(rows, std::span(weights).first(60 * random.below(2)));
      const Prototypes start = noise(lattice.units(), columns, random);
      for (const double sigma : {0.6, 2.0}) {
        const Prototypes expected = plain_batch_epoch(samples, lattice, kernel, sigma, start);
        const Training training = {.epochs = 1, .sigma = Schedule{sigma}, .kernel = kernel};
        on_every_target([&] {
          EXPECT_LT(furthest_apart(train(samples, lattice, training, start), expected), 2e-7);
        });
      }
    }
  }
}

TEST(Batch, UnitsFarFromEveryWinnerGetTheirMeanToo) {
  Random random(4);
  const Matrix<float> rows = noise(6, 3, random);
  const Lattice lattice = hexagonal(20, 16);
  const Prototypes start = noise(lattice.units(), 3, random);
  EXPECT_LT(
      furthest_apart(train(Samples(rows), lattice, {.epochs = 1, .sigma = Schedule{0.8}}, start),
                     plain_batch_epoch(Samples(rows), lattice, Kernel::gaussian, 0.8, start)),
      2e-7);
}

TEST(Batch, WideRowsAndManyRowsGiveTheWeightedMeanToo) {
  Random random(9);
  const Lattice lattice = hexagonal(4, 4);
  for (const Matrix<float>& rows : {noise(150, 203, random), noise(9000, 12, random)}) {
    const Prototypes start = noise(lattice.units(), rows.columns(), random);
    EXPECT_LT(
        furthest_apart(train(Samples(rows), lattice, {.epochs = 1, .sigma = Schedule{1}}, start),
                       plain_batch_epoch(Samples(rows), lattice, Kernel::gaussian, 1, start)),
        2e-7);
  }
}

TEST(Batch, PruningLeavesTheErrorAsItWas) {
  Random random(10);
  const Matrix<float> rows = sheet(2000, 6, 0.2F, random);
  const Samples samples(rows);
  for (const Lattice& lattice : {hexagonal(16, 12), ring(150), cubic(6, 6, 6, Wrap::torus)}) {
    const Training training = with_defaults({.epochs = 6}, lattice, samples.rows());
    const Prototypes start = starting_prototypes(samples, lattice, Init::pca, 1);
    const auto error_with = [&](Pruning pruning) {
      LocalDataset dataset(samples, training.threads, pruning);
      const Prototypes map = train_batch(dataset, lattice, training, start);
      const std::vector<double> lengths = distances_to(samples, map, nearest(samples, map));
      return std::inner_product(lengths.begin(), lengths.end(), lengths.begin(), 0.0);
    };
    EXPECT_NEAR(error_with(Pruning::automatic) / error_with(Pruning::never), 1, 0.005);
  }
}

TEST(Batch, SigmaZeroIsKMeans) {
  Random random(5);
  const Matrix<float> rows = noise(300, 3, random);
  const Lattice lattice = square(4, 3);
  Prototypes start = noise(12, 3, random);
  start(7, 0) = 50;  // It wins nothing, and so stays.
  Prototypes expected = start;
  for (int epoch = 0; epoch < 8; ++epoch) {
    expected = plain_batch_epoch(Samples(rows), lattice, Kernel::bubble, 0, expected);
  }
  const Prototypes means =
      train(Samples(rows), lattice, {.epochs = 8, .sigma = Schedule{0}}, start);
  EXPECT_LT(furthest_apart(means, expected), 2e-7);
  EXPECT_EQ(means(7, 0), 50);
}

TEST(Train, ThreadsChangeNoBit) {
  Random random(6);
  Matrix<float> with_missing = sheet(3000, 6, 0.1F, random);
  punch_gaps(with_missing, 0.05, random);
  for (const Matrix<float>& rows : {sheet(30'000, 5, 0.1F, random), with_missing,
                                    sheet(2500, 270, 0.1F, random), noise(3000, 20, random)}) {
    const auto with = [&](std::size_t threads) {
      return train(Samples(rows), hexagonal(18, 16), {.epochs = 3, .threads = threads});
    };
    const Prototypes alone = with(1);
    EXPECT_EQ(with(2), alone);
    EXPECT_EQ(with(7), alone);
  }
}

TEST(Train, TheSmallestInputsGiveAMapThatFitsThem) {
  Random random(7);
  for (const Matrix<float>& rows : {noise(1, 1, random), noise(1, 150, random), noise(9, 1, random),
                                    noise(2, 3, random), Matrix<float>(20, 4, 2.5F)}) {
    const Samples samples(rows);
    for (const Lattice& lattice : {square(1, 1), hexagonal(1, 6), cubic(3, 3, 3), ring(5)}) {
      for (const Init init : {Init::pca, Init::samples, Init::uniform}) {
        for (const Rule rule : {Rule::batch, Rule::online}) {
          const Prototypes map = train(samples, lattice, {.rule = rule, .epochs = 1, .init = init});
          const bool one_point = rows.rows() == 1 || rows(0, 0) == 2.5F;
          for (const double length : distances_to(samples, map, nearest(samples, map))) {
            EXPECT_LE(length, one_point ? 0 : 4);
          }
        }
      }
    }
  }
}

TEST(Train, RefusesWhatItCannotLearnFromAndCanBeCancelled) {
  const Matrix<float> empty(3, 2, static_cast<float>(missing_value));
  const Matrix<float> rows(3, 2);
  EXPECT_TRUE(fails_with("no row", [&] { train(Samples(empty), chain(2)); }));
  EXPECT_TRUE(fails_with("needs 2 of 2", [&] { train(Samples(rows), chain(2), {}, rows); }));
  EXPECT_TRUE(
      fails_with("has a missing value", [&] { train(Samples(rows), chain(3), {}, empty); }));
  for (const Rule rule : {Rule::batch, Rule::online}) {
    EXPECT_THROW(train(Samples(rows), chain(2), {.rule = rule}, {}, [](double) { return false; }),
                 Cancelled);
  }
}

TEST(Start, PcaSpansOneDeviationWithTheLongerSideOnTheLargerAxis) {
  const std::vector<float> corners = {1, 10, 1, 16, 3, 10, 3, 16};
  const Prototypes start = starting_prototypes(Samples(corners, 2), square(5, 2), Init::pca, 1);
  for (std::size_t unit = 0; unit < 10; ++unit) {
    EXPECT_NEAR(start(unit, 0), unit < 5 ? 1 : 3, 1e-5);
    EXPECT_NEAR(start(unit, 1), 10 + 1.5 * static_cast<double>(unit % 5), 1e-5);
  }
}

TEST(Start, NoTwoUnitsBeginTogether) {
  Random random(8);
  const Matrix<float> rows = noise(40, 1, random);
  for (const Init init : {Init::pca, Init::samples, Init::uniform}) {
    for (const Lattice& lattice : {square(6, 6), hexagonal(6, 4, Wrap::torus), ring(12)}) {
      const Prototypes start = starting_prototypes(Samples(rows), lattice, init, 1);
      EXPECT_EQ(std::set(start.values().begin(), start.values().end()).size(), lattice.units());
    }
  }
}

TEST(RowStream, APassHoldsEachRowAsOftenAsItsWeightSays) {
  const Matrix<float> rows(5, 1);
  const std::vector<double> weights = {2, 0, 1, 0.5, 0.5};
  const Samples samples(rows, weights);
  RowStream stream(samples, Order::random, 1);
  std::vector<double> met(5);
  for (int step = 0; step < 4000; ++step) met[stream.next()] += 0.001;
  for (std::size_t row = 0; row < 5; ++row) EXPECT_NEAR(met[row], weights[row], 0.05);
}

TEST(Schedule, FollowsItsFormula) {
  const Schedule falling = {8, 2};
  EXPECT_DOUBLE_EQ(value_at(falling, Decay::exponential, 0.5, 2, 5), 4);
  EXPECT_DOUBLE_EQ(value_at(falling, Decay::linear, 0.5, 1, 5), 6.5);
  EXPECT_DOUBLE_EQ(value_at(falling, Decay::inverse, 0.5, 2, 5), 8 / 2.5);
  EXPECT_DOUBLE_EQ(value_at(falling, Decay::linear_residual, 0.5, 1, 5), 5);
  EXPECT_EQ(value_at(falling, Decay::linear_residual, 0.5, 3, 5), 2);
  EXPECT_EQ(value_at({8, 2, 1}, Decay::linear_residual, 0.5, 3, 5), 1);
  EXPECT_EQ(value_at({8, 0}, Decay::exponential, 0.5, 2, 5), 4);
  for (const Decay decay :
       {Decay::exponential, Decay::linear, Decay::linear_residual, Decay::inverse}) {
    EXPECT_EQ(value_at(falling, decay, 0.5, 0, 5), 8);
    EXPECT_EQ(value_at(falling, decay, 0.5, 4, 5), 2);
    EXPECT_EQ(value_at(falling, decay, 0.5, 0, 1), 2);
  }
}

TEST(Schedule, ReadsWhatItWrites) {
  for (const std::string_view text : {"3", "8:0.7", "2:1:0.1"}) {
    EXPECT_EQ(schedule_text(parse_schedule(text, "⟦sigma⟧")), text);
  }
  for (const std::string_view text : {"", "a", "1:", "1:2:3:4"}) {
    EXPECT_TRUE(fails_with("⟦sigma⟧ cannot be", [&] { parse_schedule(text, "⟦sigma⟧"); })) << text;
  }
}

TEST(Kernel, FollowsItsFormula) {
  on_every_target([] {
    for (const Kernel kernel : all_kernels) {
      for (const double sigma : {0.0, 0.5, 1.0, 3.0}) {
        const std::vector<double> squares = {0, 1, 1 + 1e-15, 2, 4, 9, 30};
        std::vector<double> weights = squares;
        Neighbourhood(kernel, sigma, 690).weigh(weights);
        for (std::size_t i = 0; i < squares.size(); ++i) {
          const double expected = theta(kernel, std::sqrt(squares[i]), sigma);
          EXPECT_NEAR(weights[i], expected, 1e-13 * expected);
        }
      }
    }
  });
}

}  // namespace
}  // namespace tessom::test
