#include "tessom/search/pulls.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/parallel.h"

namespace tessom {
namespace {

// Both are in units of the squared distance between the rivals, so they hold at any density, and
// noise that no map could follow does not change them. docs/quality.md has the measurements.
constexpr double error_cost = 1.6;    // Of a topographic error.
constexpr double temperature = 0.04;  // How softly those errors are counted.
// A race that is decided by so many temperatures gives a pull of under 0.02.
constexpr double widest_margin = 7.6;

struct Rival {
  Unit unit = no_unit;
  double distance = HUGE_VAL;
};

class RowRivals {
 public:
  RowRivals(const Prototypes& prototypes, const Neighbours& neighbours, Metric metric)
      : prototypes_(prototypes), neighbours_(neighbours), metric_(metric) {}

  // The runner-up is one rival. The other is sought among few units, so that no second search is
  // needed: those linked to the winner, or else to the runner-up.
  RowPulls pulls(std::span<const float> row, Unit winner, Unit runner_up) const {
    RowPulls pulls = {Pull{winner, 1}};
    if (runner_up == no_unit) return pulls;
    const std::vector<Unit>& near = neighbours_[winner];
    const auto is_linked = [&](Unit unit) { return std::ranges::binary_search(near, unit); };
    Rival linked;
    Rival unlinked;
    if (is_linked(runner_up)) {
      enter(row, runner_up, linked);
      for (const Unit unit : neighbours_[runner_up]) {
        if (unit != winner && !is_linked(unit)) enter(row, unit, unlinked);
      }
    } else {
      enter(row, runner_up, unlinked);
      for (const Unit unit : near) enter(row, unit, linked);
    }
    if (linked.unit == no_unit || unlinked.unit == no_unit) return pulls;
    const double apart = distance(metric_, prototypes_.row(linked.unit), prototypes_.row(unlinked.unit));
    const double margin = std::abs(squared(linked.distance) - squared(unlinked.distance)) / (temperature * squared(apart));
    if (margin < widest_margin) {
      // The slope of the logistic function.
      const double odds = std::exp(-margin);
      const auto strength = static_cast<float>(error_cost / temperature * odds / ((1 + odds) * (1 + odds)));
      pulls[1] = {linked.unit, strength};
      pulls[2] = {unlinked.unit, -strength};
    }
    return pulls;
  }

 private:
  void enter(std::span<const float> row, Unit unit, Rival& best) const {
    const double found = distance(metric_, row, prototypes_.row(unit));
    if (found < best.distance) best = {unit, found};
  }

  double squared(double length) const { return is_square_ ? length : length * length; }

  const Prototypes& prototypes_;
  const Neighbours& neighbours_;
  Metric metric_;
  bool is_square_ = facts_of(metric_).is_angle;  // 1 - cos is half of a squared chord.
};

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
  const RowRivals rivals(prototypes, neighbours, search.metric);
  std::vector<RowPulls> pulls(samples.rows());
  const std::size_t grain = grain_for(32 * (samples.columns() + 32));
  parallel_for(pulls.size(), grain, search.threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      pulls[row] = rivals.pulls(samples.row(row), winners[row], runners_up[row]);
    }
  });
  return pulls;
}

}  // namespace tessom
