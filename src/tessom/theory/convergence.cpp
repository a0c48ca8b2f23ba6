#include "tessom/theory/convergence.h"

#include <algorithm>

#include "tessom/core/parallel.h"
#include "tessom/lattice/grid.h"
#include "tessom/theory/simulation.h"

namespace tessom::theory {
namespace {

constexpr std::size_t most_looks = 5000;

double squared_error(const Prototypes& weights, std::span<const double> target) {
  double sum = 0;
  for (std::size_t i = 0; i < target.size(); ++i) {
    const double apart = weights(i, 0) - target[i];
    sum += apart * apart;
  }
  return sum;
}

Simulation with_gain(const Chain& chain, Gain gain, std::size_t steps) {
  // The inverse schedule between these two ends is size / (2·size + t) all the way.
  const double last = gain.size / (2 * gain.size + static_cast<double>(steps - 1));
  return {.source = source_of(chain.density),
          .neighbours = chain.neighbours,
          .rate = gain.falls ? Schedule{0.5, last} : Schedule{gain.size},
          .decay = Decay::inverse,
          .steps = steps,
          .watch_every = divide_up(steps, most_looks)};
}

std::vector<double> column_means(const Matrix<double>& values) {
  std::vector<double> means(values.columns());
  for (std::size_t row = 0; row < values.rows(); ++row) {
    for (std::size_t k = 0; k < means.size(); ++k) {
      means[k] += values(row, k) / static_cast<double>(values.rows());
    }
  }
  return means;
}

}  // namespace

Approach approach(const Chain& chain, std::span<const double> equilibrium, Gain gain,
                  std::size_t runs, std::size_t steps, const Effort& effort) {
  const Simulation simulation = with_gain(chain, gain, steps);
  const Lattice lattice = tessom::chain(chain.units);
  const std::size_t looks = steps / simulation.watch_every;
  std::vector<std::size_t> kept;
  for (std::size_t look = looks; look > 0; look = look * 5 / 6) kept.insert(kept.begin(), look);

  Matrix<double> curves(runs, kept.size());
  Matrix<double> ends(runs, chain.units);
  std::vector<double> errors(runs);
  for_each_run(runs, effort, [&](Run& run) {
    Prototypes start = random_start(simulation.source, chain.units, 1, run.random);
    std::ranges::sort(start.values());
    std::vector<double> seen;
    const Prototypes end = simulate(simulation, lattice, start, run, [&](auto, const auto& now) {
      seen.push_back(squared_error(now, equilibrium));
      return true;
    });
    for (std::size_t i = 0; i < kept.size(); ++i) curves(run.index, i) = seen[kept[i] - 1];
    std::ranges::copy(end.values(), ends.row(run.index).begin());
    errors[run.index] = gain.falls ? squared_error(end, equilibrium)
                                   : estimate_of(std::span(seen).subspan(looks / 2)).mean;
  });

  Approach found = {gain, {}, column_means(curves), estimate_of(errors), 0, column_means(ends)};
  std::size_t early = 0;
  for (const std::size_t look : kept) {
    found.steps.push_back(static_cast<double>(look * simulation.watch_every));
    early += 10 * look < looks ? 1 : 0;
  }
  found.power =
      power_between(std::span(found.steps).subspan(early), std::span(found.errors).subspan(early));
  return found;
}

}  // namespace tessom::theory
