#include "tessom/theory/stability.h"

#include <cmath>

#include "tessom/lattice/grid.h"
#include "tessom/theory/simulation.h"
#include "tessom/theory/spectrum.h"

namespace tessom::theory {

Strip::Strip(std::size_t units, std::size_t neighbours)
    : chain_{units, neighbours, Density::uniform}, weights_(equilibrium(chain_)) {}

// To first order, moves across the strip do not mix with those along it. A link of slope s tilts
// the border that it crosses, which shifts ∫ y over the cells on its left by -s·H²/12.
double Strip::growth(double height) const {
  const std::size_t n = chain_.units;
  const std::vector<double> borders = cell_borders(chain_.density, weights_);
  Matrix<double> across(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    const Reach reach = reach_of(chain_, i);
    across(i, i) = borders[reach.first] - borders[reach.last];
    for (const std::size_t border : {reach.first, reach.last}) {
      if (border == 0 || border == n) continue;
      const double shift = (border == reach.last ? -1 : 1) * height * height / 12 /
                           (weights_[border] - weights_[border - 1]);
      across(i, border) += shift;
      across(i, border - 1) -= shift;
    }
  }
  return eigenvalues(across).front().real();
}

double Strip::threshold() const {
  double stable = 0;
  double folded = 1 / static_cast<double>(chain_.units);
  for (int doubling = 0; doubling < 20 && growth(folded) < 0; ++doubling) {
    stable = folded;
    folded *= 2;
  }
  while (folded - stable > 1e-8 * folded) {
    const double middle = (stable + folded) / 2;
    (growth(middle) < 0 ? stable : folded) = middle;
  }
  return (stable + folded) / 2;
}

Strip::Folding Strip::fold(double height, std::size_t runs, std::size_t steps,
                           const Effort& effort) const {
  const auto in_strip = [height](Random& random, std::span<float> input) {
    input[0] = static_cast<float>(random.uniform());
    input[1] = static_cast<float>(random.uniform() * height);
  };
  const Simulation simulation = {
      .source = in_strip, .neighbours = chain_.neighbours, .rate = {0.02, 2e-4}, .steps = steps};
  Prototypes straight(chain_.units, 2, static_cast<float>(height / 2));
  for (std::size_t i = 0; i < chain_.units; ++i) straight(i, 0) = static_cast<float>(weights_[i]);

  const Lattice lattice = chain(chain_.units);
  Folding folding = {height, growth(height), {}, straight};
  std::vector<double> bends(runs);
  for_each_run(runs, effort, [&](Run& run) {
    const Prototypes end = simulate(simulation, lattice, straight, run);
    double squares = 0;
    for (std::size_t i = 0; i < end.rows(); ++i) squares += std::pow(end(i, 1) / height - 0.5, 2);
    bends[run.index] = std::sqrt(squares / static_cast<double>(end.rows()));
    if (run.index == 0) folding.example = end;
  });
  folding.bend = estimate_of(bends);
  return folding;
}

}  // namespace tessom::theory
