#include "tessom/theory/ordering.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/parallel.h"
#include "tessom/lattice/grid.h"

namespace tessom::theory {
namespace {

using Condition = std::function<bool(const Prototypes&)>;

Simulation at_constant_rate(const Chain& chain, const Trials& trials) {
  return {.source = source_of(chain.density),
          .neighbours = chain.neighbours,
          .rate = {trials.rate},
          .steps = trials.steps};
}

// Runs until the condition holds, and returns the steps that took, or NaN if it never did.
double steps_until(const Condition& holds, const Simulation& simulation, const Lattice& lattice,
                   Prototypes& weights, Run& run) {
  if (holds(weights)) return 0;
  double found = NAN;
  weights = simulate(simulation, lattice, weights, run, [&](std::size_t steps, const auto& now) {
    if (holds(now)) found = static_cast<double>(steps);
    return std::isnan(found);
  });
  return found;
}

std::vector<double> without_nan(std::vector<double> times) {
  std::erase_if(times, [](double time) { return std::isnan(time); });
  return times;
}

}  // namespace

bool is_monotone(const Prototypes& weights) {
  const auto values = weights.values();
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
         std::ranges::adjacent_find(values, std::less_equal()) == values.end();
}

std::optional<Link> reversed_link(const Prototypes& weights, std::size_t side) {
  for (Unit unit = 0; unit < weights.rows(); ++unit) {
    const Unit right = unit + 1;
    const Unit above = unit + static_cast<Unit>(side);
    if (right % side != 0 && weights(right, 0) <= weights(unit, 0)) return Link{unit, right};
    if (above < weights.rows() && weights(above, 1) <= weights(unit, 1)) return Link{unit, above};
  }
  return std::nullopt;
}

std::vector<double> ordering_times(const Chain& chain, const Trials& trials, const Effort& effort) {
  const Simulation simulation = at_constant_rate(chain, trials);
  const Lattice lattice = tessom::chain(chain.units);
  std::vector<double> times(trials.runs);
  for_each_run(trials.runs, effort, [&](Run& run) {
    Prototypes weights = random_start(simulation.source, chain.units, 1, run.random);
    times[run.index] = steps_until(is_monotone, simulation, lattice, weights, run);
  });
  return without_nan(times);
}

Trace ordering_trace(const Chain& chain, const Trials& trials, const Effort& effort) {
  constexpr std::size_t most_moments = 400;
  constexpr std::size_t fewest_steps = 20;
  const Effort unreported = {effort.seed, effort.threads};
  const std::vector<double> time =
      ordering_times(chain, {trials.rate, 1, trials.steps}, unreported);
  Trace trace;
  Simulation simulation = at_constant_rate(chain, trials);
  if (!time.empty()) {
    trace.ordered_at = static_cast<std::size_t>(time[0]);
    simulation.steps = std::max(*trace.ordered_at * 3 / 2, fewest_steps);
  }
  simulation.watch_every = divide_up(simulation.steps, most_moments);
  const auto keep = [&](std::size_t steps, const Prototypes& weights) {
    trace.steps.push_back(static_cast<double>(steps));
    trace.weights.push_back(first_coordinates(weights));
    return true;
  };
  for_each_run(1, unreported, [&](Run& run) {
    const Prototypes start = random_start(simulation.source, chain.units, 1, run.random);
    keep(0, start);
    simulate(simulation, tessom::chain(chain.units), start, run, keep);
  });
  return trace;
}

std::vector<double> chain_exit_times(const Chain& chain, const Trials& trials,
                                     const Effort& effort) {
  const Simulation simulation = at_constant_rate(chain, trials);
  const Lattice lattice = tessom::chain(chain.units);
  // Two floats that come very close may round to the same, which is no crossing.
  const auto has_left = [](const Prototypes& now) { return !std::ranges::is_sorted(now.values()); };
  std::vector<double> times(trials.runs);
  for_each_run(trials.runs, effort, [&](Run& run) {
    Prototypes weights = even_start(chain.density, chain.units);
    times[run.index] = steps_until(has_left, simulation, lattice, weights, run);
  });
  return without_nan(times);
}

GridExits grid_exits(const Chain& side, const Trials& trials, const Effort& effort) {
  const Simulation simulation = at_constant_rate(side, trials);
  const Lattice lattice = square(side.units, side.units);
  const Prototypes along = even_start(side.density, side.units);
  Prototypes start(lattice.units(), 2);
  for (std::size_t unit = 0; unit < lattice.units(); ++unit) {
    start(unit, 0) = along(unit % side.units, 0);
    start(unit, 1) = along(unit / side.units, 0);
  }
  const auto has_left = [&](const auto& now) { return reversed_link(now, side.units).has_value(); };
  std::vector<double> times(trials.runs);
  std::vector<Prototypes> ends(trials.runs, start);
  for_each_run(trials.runs, effort, [&](Run& run) {
    times[run.index] = steps_until(has_left, simulation, lattice, ends[run.index], run);
  });
  const auto left = std::ranges::find_if(ends, has_left);
  return {without_nan(times), left == ends.end() ? ends.front() : *left};
}

}  // namespace tessom::theory
