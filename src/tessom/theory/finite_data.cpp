#include "tessom/theory/finite_data.h"

#include <algorithm>
#include <cmath>

#include "tessom/lattice/grid.h"
#include "tessom/search/nearest.h"
#include "tessom/theory/simulation.h"

namespace tessom::theory {
namespace {

struct Potential {
  std::vector<Unit> winners;
  double distortion = 0;
  double gradient = 0;
};

Potential potential_at(const Chain& chain, const Samples& rows, const Prototypes& weights) {
  Potential potential = {nearest(rows, weights, {.threads = 1})};
  const double share = 1 / static_cast<double>(rows.rows());
  std::vector<double> slopes(chain.units);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    const Reach reach = reach_of(chain, potential.winners[row]);
    for (std::size_t unit = reach.first; unit < reach.last; ++unit) {
      const double apart = static_cast<double>(weights(unit, 0)) - rows.row(row)[0];
      potential.distortion += share * apart * apart;
      slopes[unit] += share * 2 * apart;
    }
  }
  for (const double slope : slopes) potential.gradient = std::hypot(potential.gradient, slope);
  return potential;
}

std::vector<std::vector<SlicePoint>> slice_through(const Chain& chain, const Samples& rows,
                                                   Prototypes weights, std::size_t unit) {
  constexpr int places = 400;
  const auto extremes = std::ranges::minmax(rows.values());
  const double radius = (extremes.max - extremes.min) / static_cast<double>(2 * chain.units);
  const double centre = weights(unit, 0);
  std::vector<std::vector<SlicePoint>> pieces;
  std::vector<Unit> winners;
  for (int place = 0; place <= places; ++place) {
    weights(unit, 0) = static_cast<float>(centre + radius * (2.0 * place / places - 1));
    const Potential potential = potential_at(chain, rows, weights);
    if (potential.winners != winners) pieces.emplace_back();
    winners = potential.winners;
    pieces.back().push_back({weights(unit, 0), potential.distortion});
  }
  return pieces;
}

}  // namespace

Descent descend(const Chain& chain, std::size_t rows, std::size_t steps, const Effort& effort) {
  Descent descent;
  descent.moved_unit = chain.units / 2;
  for_each_run(1, effort, [&](Run& run) {
    const Matrix<float> data = random_start(source_of(chain.density), rows, 1, run.random);
    const Samples samples(data);
    std::vector<Unit> winners;
    const auto keep = [&](std::size_t done, const Prototypes& weights) {
      const Potential potential = potential_at(chain, samples, weights);
      DescentStage stage = {done, potential.distortion, potential.gradient};
      for (std::size_t row = 0; row < winners.size(); ++row) {
        stage.changes += winners[row] == potential.winners[row] ? 0 : 1;
      }
      winners = potential.winners;
      descent.stages.push_back(stage);
    };

    const Simulation simulation = {
        .source = [&](Random& random, auto input) { input[0] = data(random.below(rows), 0); },
        .neighbours = chain.neighbours,
        .rate = {0.5, 1e-4},
        .steps = steps};
    const Prototypes start = random_start(source_of(chain.density), chain.units, 1, run.random);
    keep(0, start);
    const auto keep_some = [&](std::size_t done, const Prototypes& now) {
      if (done >= 3 * descent.stages.back().steps || done == steps) keep(done, now);
      return true;
    };
    const Prototypes end = simulate(simulation, tessom::chain(chain.units), start, run, keep_some);
    descent.rows = first_coordinates(data);
    descent.weights = first_coordinates(end);
    descent.slice = slice_through(chain, samples, end, descent.moved_unit);
  });
  return descent;
}

}  // namespace tessom::theory
