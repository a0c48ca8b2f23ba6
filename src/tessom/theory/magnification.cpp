#include "tessom/theory/magnification.h"

#include <algorithm>

#include "tessom/core/parallel.h"
#include "tessom/lattice/grid.h"
#include "tessom/theory/simulation.h"

namespace tessom::theory {

double claimed_exponent(std::size_t neighbours) {
  const auto k = static_cast<double>(neighbours);
  return 2.0 / 3 - 1 / (3 * (k * k + (k + 1) * (k + 1)));
}

Spacing spacing_of(Density density, std::span<const double> weights) {
  const std::size_t margin = std::max<std::size_t>(weights.size() / 5, 1);
  Spacing spacing;
  for (std::size_t i = margin; i + margin < weights.size(); ++i) {
    const double width = (weights[i + 1] - weights[i - 1]) / 2;
    spacing.input_density.push_back(density_at(density, weights[i]));
    spacing.point_density.push_back(1 / (static_cast<double>(weights.size()) * width));
  }
  return spacing;
}

double kolmogorov_distance(Density density, std::span<const double> points,
                           std::span<const double> masses) {
  double below = 0;
  double greatest = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double wanted = cumulative(density, points[i]);
    greatest = std::max({greatest, wanted - below, below + masses[i] - wanted});
    below += masses[i];
  }
  return greatest;
}

Spread spread_of(const Chain& chain) {
  const std::vector<double> weights = equilibrium(chain);
  const std::vector<double> equal(chain.units, 1 / static_cast<double>(chain.units));
  return {chain, weights, spacing_of(chain.density, weights).exponent(),
          kolmogorov_distance(chain.density, weights, cell_probabilities(chain.density, weights)),
          kolmogorov_distance(chain.density, weights, equal)};
}

Estimate simulated_exponent(const Chain& chain, std::size_t runs, std::size_t steps,
                            const Effort& effort) {
  constexpr std::size_t looks = 2000;
  const Simulation simulation = {.source = source_of(chain.density),
                                 .neighbours = chain.neighbours,
                                 .rate = {0.2, 5e-4},
                                 .steps = steps,
                                 .watch_every = divide_up(steps, looks)};
  const Prototypes start = even_start(chain.density, chain.units);
  const Lattice lattice = tessom::chain(chain.units);
  std::vector<double> exponents(runs);
  for_each_run(runs, effort, [&](Run& run) {
    // The mean over the last quarter has far less noise than the last weights.
    std::vector<double> means(chain.units);
    double seen = 0;
    simulate(simulation, lattice, start, run, [&](std::size_t done, const Prototypes& now) {
      if (4 * done <= 3 * steps) return true;
      ++seen;
      for (std::size_t i = 0; i < means.size(); ++i) means[i] += (now(i, 0) - means[i]) / seen;
      return true;
    });
    exponents[run.index] = spacing_of(chain.density, means).exponent();
  });
  return estimate_of(exponents);
}

}  // namespace tessom::theory
