#include "tessom/search/pulls.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/parallel.h"
#include "tessom/search/layers.h"

namespace tessom {
namespace {

// Both are in units of the squared distance between the rivals, so they hold at any density, and
// noise that no map could follow does not change them.
constexpr double error_cost = 2.2;     // Of a topographic error.
constexpr double temperature = 0.035;  // How softly those errors are counted.
// A race that is decided by so many temperatures gives a pull of under 0.1.
constexpr double widest_margin = 6.5;

bool has(const std::vector<Unit>& units, Unit unit) {
  // A loop without branches is faster for the few links of a tiling.
  if (units.size() > 16) return std::ranges::binary_search(units, unit);
  return std::ranges::count(units, unit) > 0;
}

// The runner-up is one rival. The other is sought among few units, so that no second search is
// needed: those linked to the winner, or else to the runner-up.
void add_field(const Neighbours& neighbours, Unit winner, Unit runner_up,
               std::vector<Unit>& fields) {
  const std::vector<Unit>& near = neighbours[winner];
  if (!has(near, runner_up)) {
    fields.insert(fields.end(), near.begin(), near.end());
    return;
  }
  for (const Unit unit : neighbours[runner_up]) {
    if (unit != winner && !has(near, unit)) fields.push_back(unit);
  }
}

// The slope of the logistic function that counts the row as an error, or 0 where it is slight.
float strength_of(const RivalRace& race, double cost, MetricFacts metric) {
  const double lead = std::abs(metric.squared(race.to_rival) - metric.squared(race.to_runner_up));
  const double scale = temperature * metric.squared(race.apart);
  if (!(lead < widest_margin * scale)) return 0;
  const float odds = std::exp(static_cast<float>(-lead / scale));
  return static_cast<float>(cost / temperature) * odds / ((1 + odds) * (1 + odds));
}

}  // namespace

Neighbours neighbours_of(const Lattice& lattice) {
  Neighbours all(lattice.units());
  for (std::size_t unit = 0; unit < all.size(); ++unit) {
    all[unit].assign(lattice.neighbours(unit).begin(), lattice.neighbours(unit).end());
  }
  return all;
}

std::vector<RowPulls> pulls_of(const Samples& samples, const Prototypes& prototypes,
                               const Neighbours& neighbours, std::span<const Unit> winners,
                               std::span<const Unit> runners_up, const Search& search) {
  const auto measure = [&](std::size_t first, auto fields, std::span<RivalRace> races) {
    measure_races(search.metric, samples.run(first, first + races.size()), prototypes, fields,
                  races);
  };
  return pulls_of(
      neighbours, winners, runners_up,
      {measure, facts_of(search.metric.metric).is_angle, grain_for(8 * (samples.columns() + 64))},
      search.threads);
}

std::vector<RowPulls> pulls_of(const Neighbours& neighbours, std::span<const Unit> winners,
                               std::span<const Unit> runners_up, const RaceJudge& judge,
                               std::size_t threads) {
  const MetricFacts metric = {.is_angle = judge.gives_squares};
  // With fewer links than hexagons have, errors are harder to avoid, and would cost too much MSE.
  const std::size_t links = std::ranges::max_element(neighbours, {}, [](const auto& each) {
                              return each.size();
                            })->size();
  const double cost = error_cost * std::min(static_cast<double>(links) / 6, 1.0);
  std::vector<RowPulls> pulls(winners.size());
  parallel_for(pulls.size(), judge.grain, threads, [&](std::size_t first, std::size_t last) {
    std::vector<Unit> fields;
    std::vector<RivalRace> races(last - first);
    for (std::size_t row = first; row < last; ++row) {
      if (runners_up[row] != no_unit) add_field(neighbours, winners[row], runners_up[row], fields);
      races[row - first] = {runners_up[row], fields.size()};
    }
    judge.measure(first, fields, races);
    for (std::size_t row = first; row < last; ++row) {
      const RivalRace& race = races[row - first];
      pulls[row][0] = {winners[row], 1};
      float strength = strength_of(race, cost, metric);
      if (strength == 0) continue;
      if (!has(neighbours[winners[row]], race.runner_up)) strength = -strength;
      pulls[row][1] = {race.runner_up, strength};
      pulls[row][2] = {race.rival, -strength};
    }
  });
  return pulls;
}

}  // namespace tessom
