#include "tessom/theory/experiments.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "support/checks.h"
#include "tessom/lattice/grid.h"
#include "tessom/theory/ordering.h"
#include "tessom/theory/spectrum.h"
#include "tessom/train/train.h"

namespace tessom::theory {
namespace {

template <class Number>
Number any_from(Number least, Number beyond) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, beyond));
}

Chain any_chain(std::size_t fewest_neighbours, std::size_t most_spare_units) {
  const auto neighbours = any_from<std::size_t>(fewest_neighbours, 4);
  return {2 * neighbours + 1 + any_from<std::size_t>(1, most_spare_units), neighbours,
          static_cast<Density>(any_from(0, 4))};
}

Run any_run() {
  return {0, Random(any_from<std::uint64_t>(0, 1'000'000)), {}};
}

// The least step from a weight to the next, in the direction of `sign`.
float least_rise(const Prototypes& weights, float sign) {
  float least = HUGE_VALF;
  for (std::size_t i = 1; i < weights.rows(); ++i) {
    least = std::min(least, sign * (weights(i, 0) - weights(i - 1, 0)));
  }
  return least;
}

TEST(Ordering, AnOrderedChainStaysOrdered) {
  // The theorem is about distinct weights, so a run ends before rounding could make a tie.
  constexpr float distinct = 1e-5F;
  std::size_t checked_steps = 0;
  EXPECT_TRUE(rc::check([&] {
    const Chain chain = any_chain(0, 30);
    const Simulation simulation = {.source = source_of(chain.density),
                                   .neighbours = chain.neighbours,
                                   .rate = {any_from(1, 90) / 100.0, any_from(1, 90) / 100.0},
                                   .steps = 1000};
    theory::Run run = any_run();
    Prototypes start = random_start(simulation.source, chain.units, 1, run.random);
    const float sign = any_from(0, 2) == 0 ? 1 : -1;
    std::ranges::sort(start.values(), {}, [sign](float weight) { return sign * weight; });
    RC_PRE(least_rise(start, sign) > distinct);

    const auto go_on = [&](std::size_t /*steps*/, const Prototypes& now) {
      ++checked_steps;
      return least_rise(now, sign) > distinct;
    };
    const Prototypes end = simulate(simulation, tessom::chain(chain.units), start, run, go_on);
    RC_ASSERT(least_rise(end, sign) >= 0);
    const bool has_moved = end != start;
    RC_ASSERT(has_moved);
  }));
  EXPECT_GT(checked_steps, 40'000U);
}

TEST(Ordering, ATraceShowsTheMomentOfOrder) {
  const Trace trace = ordering_trace({5, 1}, {0.1, 1, 100'000}, {3});
  ASSERT_GT(trace.ordered_at.value(), 0U);
  ASSERT_GT(trace.steps.back(), *trace.ordered_at);
  for (std::size_t i = 0; i < trace.steps.size(); ++i) {
    const bool ordered = std::ranges::is_sorted(trace.weights[i]) ||
                         std::ranges::is_sorted(trace.weights[i], std::greater());
    EXPECT_EQ(ordered, trace.steps[i] >= static_cast<double>(*trace.ordered_at));
  }
}

TEST(Ordering, AGridLeavesByOneOfItsLinks) {
  const GridExits exits = grid_exits({4, 1}, {0.3, 10, 100'000}, {});
  EXPECT_EQ(exits.times.size(), 10U);
  const Link link = reversed_link(exits.example, 4).value();
  const std::size_t axis = link[1] - link[0] == 1 ? 0 : 1;
  EXPECT_TRUE(square(4, 4).linked(link[0], link[1]));
  EXPECT_LE(exits.example(link[1], axis), exits.example(link[0], axis));
}

TEST(Simulation, GivesTheBitsThatTrainingDoes) {
  EXPECT_TRUE(rc::check([] {
    const Chain chain = any_chain(0, 10);
    const Simulation simulation = {.source = source_of(chain.density),
                                   .neighbours = chain.neighbours,
                                   .rate = {0.5, 0.01},
                                   .steps = 200};
    theory::Run run = any_run();
    const Prototypes start = random_start(simulation.source, chain.units, 2, run.random);
    Random same = run.random;
    const Matrix<float> inputs = random_start(simulation.source, simulation.steps, 2, same);
    const Lattice lattice = tessom::chain(chain.units);
    const Training training = {.steps = simulation.steps,
                               .order = Order::given,
                               .sigma = Schedule{static_cast<double>(chain.neighbours)},
                               .rate = simulation.rate,
                               .kernel = Kernel::bubble};
    const bool is_same = simulate(simulation, lattice, start, run) ==
                         train(Samples(inputs), lattice, training, start);
    RC_ASSERT(is_same);
  }));
}

TEST(MeanOde, RestsAtAStableOrderedEquilibrium) {
  EXPECT_TRUE(rc::check([] {
    const Chain chain = any_chain(0, 30);
    const std::vector<double> weights = equilibrium(chain);
    const std::vector<double> borders = cell_borders(chain.density, weights);
    for (std::size_t i = 0; i < chain.units; ++i) {
      const Interval cells = {borders[i < chain.neighbours ? 0 : i - chain.neighbours],
                              borders[std::min(i + chain.neighbours + 1, chain.units)]};
      const double mass =
          cumulative(chain.density, cells.to) - cumulative(chain.density, cells.from);
      const double mean = integral(chain.density, cells, [](double x) { return x; }) / mass;
      RC_ASSERT(std::abs(mean - weights[i]) < 1e-9);
      if (i > 0) RC_ASSERT(weights[i - 1] < weights[i]);
    }
    RC_ASSERT(eigenvalues(jacobian(chain, weights)).front().real() < 0);
  }));
}

TEST(Experiments, ReportOnTheCallersThreadAndCanBeCancelled) {
  const std::thread::id caller = std::this_thread::get_id();
  for (const std::string_view name : experiment_names()) {
    const auto refuse = [&](double share) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      EXPECT_TRUE(share >= 0 && share <= 1);
      return false;
    };
    EXPECT_TRUE(test::fails_with("cancelled", [&] { run_experiment(name, {}, refuse); })) << name;
  }
}

TEST(Experiments, GiveTheirTablesAsValues) {
  const ExperimentResult result =
      run_experiment("quantize", {{"units", "2"}, {"density", "uniform"}});
  const ExperimentTable& cells = result.tables.at(0);
  EXPECT_EQ(cells.columns, (std::vector<std::string>{"x0", "probability"}));
  EXPECT_NEAR(std::get<double>(cells.rows.at(1).at(0)), 0.75, 1e-12);
  EXPECT_TRUE(test::fails_with("has no option ⟦unit⟧", [] {
    run_experiment("quantize", {{"unit", "2"}});
  }));
}

}  // namespace
}  // namespace tessom::theory
