#include "tessom/train/growing.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "tessom/core/fail.h"
#include "tessom/core/principal_axes.h"
#include "tessom/lattice/graph.h"
#include "tessom/lattice/grid.h"
#include "tessom/train/row_stream.h"
#include "tessom/train/space.h"
#include "tessom/train/start.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

constexpr std::size_t first_units = 4;
constexpr std::size_t epochs_after_growth = 20;
constexpr double growth_kernel_depth = 21;
constexpr double error_passed_on = 0.1;  // The paper's γ.

using Site = std::array<int, 2>;  // A row and a column, so that sites sort row by row.
constexpr std::array<Site, 4> site_steps = {{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};

class GrowingSheet {
 public:
  GrowingSheet(const Prototypes& start, double threshold, std::size_t limit)
      : threshold_(threshold), limit_(limit) {
    for (int unit = 0; unit < 4; ++unit) {
      const auto prototype = start.row(static_cast<std::size_t>(unit));
      add({unit / 2, unit % 2}, {prototype.begin(), prototype.end()});
    }
  }

  bool is_full() const { return units_.size() >= limit_; }

  // Numbers the units afresh. Those numbers hold until the next call.
  Grown numbered() {
    Prototypes prototypes(units_.size(), units_.begin()->second.prototype.size());
    sites_.clear();
    int left = 0;
    for (auto& [site, unit] : units_) {
      unit.number = static_cast<Unit>(sites_.size());
      sites_.push_back(site);
      std::ranges::copy(unit.prototype, prototypes.row(unit.number).begin());
      left = std::min(left, site[1]);
    }
    std::vector<Point> positions;
    std::vector<Link> links;
    for (const auto& [site, unit] : units_) {
      positions.push_back(
          {static_cast<double>(site[1] - left), static_cast<double>(site[0] - sites_[0][0]), 0});
      for (const Site& step : std::span(site_steps).first(2)) {
        if (const Node* next = beside(site, step)) links.push_back({unit.number, next->number});
      }
    }
    return {graph(links, positions), std::move(prototypes)};
  }

  void take(const Prototypes& prototypes) {
    for (auto& [site, unit] : units_) {
      std::ranges::copy(prototypes.row(unit.number), unit.prototype.begin());
    }
  }

  void add_error(Unit winner, double error) {
    const Site site = sites_[winner];
    Node& unit = units_.at(site);
    unit.error += error;
    if (!(unit.error > threshold_)) return;
    if (std::ranges::all_of(site_steps, [&](Site step) { return beside(site, step) != nullptr; })) {
      unit.error = threshold_ / 2;
      for (const Site& step : site_steps) beside(site, step)->error *= 1 + error_passed_on;
      return;
    }
    unit.error = 0;
    for (const Site& step : site_steps) {
      if (!beside(site, step) && !is_full()) add(moved(site, step), sprout(site, step));
    }
  }

 private:
  struct Node {
    std::vector<float> prototype;
    double error = 0;
    Unit number = no_unit;  // Until it is first numbered.
  };

  static Site moved(Site site, Site step) { return {site[0] + step[0], site[1] + step[1]}; }

  void add(Site site, std::vector<float> prototype) { units_[site] = {std::move(prototype)}; }

  Node* beside(Site site, Site step) {
    const auto found = units_.find(moved(site, step));
    return found == units_.end() ? nullptr : &found->second;
  }

  // A new prototype lies midway between two old ones, or carries on the line from the one behind
  // its parent, or else from one at its parent's side.
  std::vector<float> sprout(Site parent, Site step) {
    std::vector<float> prototype = units_.at(parent).prototype;
    const std::array<Site, 4> guides = {{{2 * step[0], 2 * step[1]},
                                         {-step[0], -step[1]},
                                         {step[1], step[0]},
                                         {-step[1], -step[0]}}};
    for (const Site& guide : guides) {
      const Node* other = beside(parent, guide);
      if (!other || other->number == no_unit) continue;
      const float share = guide == guides[0] ? 0.5F : -1.0F;
      for (std::size_t k = 0; k < prototype.size(); ++k) {
        prototype[k] += share * (other->prototype[k] - prototype[k]);
      }
      break;
    }
    return prototype;
  }

  double threshold_;
  std::size_t limit_;
  std::map<Site, Node> units_;
  std::vector<Site> sites_;  // By number.
};

// The cosine distance is a square already: half that of the chord.
double growth_error(Metric metric, std::span<const float> row, std::span<const float> prototype) {
  return facts_of(metric).squared(distance(metric, row, prototype));
}

// The paper's columns run from 0 to 1. An even spread there has a variance of 1/12, so twelve times
// the total variance stands for the number of columns at any scale.
double growth_threshold(const Samples& samples, const Training& training) {
  const std::vector<double> mean = principal_axes(samples, 0).mean;
  const std::vector<float> centre(mean.begin(), mean.end());
  double errors = 0;
  double weights = 0;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (!samples.counts(row)) continue;
    errors += samples.weight(row) * growth_error(training.metric, samples.row(row), centre);
    weights += samples.weight(row);
  }
  return -12 * errors / weights * std::log(training.spread.value());
}

std::size_t default_unit_limit(std::size_t rows) {
  const auto by_rows = static_cast<std::size_t>(10 * std::sqrt(static_cast<double>(rows)));
  return std::clamp<std::size_t>(std::min(by_rows, rows), first_units, 4096);
}

}  // namespace

Training with_growing_defaults(Training training, std::size_t rows) {
  constexpr std::size_t steps_per_unit = 25;
  if (training.init == Init::file) fail("a growing map starts from four units, not from a file");
  if (!training.spread) training.spread = 0.2;
  if (!training.rate) training.rate = Schedule{0.3, 0.1};
  if (!training.epochs && !training.steps) {
    training.steps = steps_per_unit * default_unit_limit(rows);
  }
  training.rule = Rule::growing;
  // A unit learns only from near by, as on a small map of a fixed size.
  const Lattice small = square(8, 8);
  return with_defaults(training, small, rows);
}

Grown grow(const Samples& samples, const Training& training, const Progress& progress,
           std::optional<std::size_t> unit_limit) {
  if (unit_limit && *unit_limit < first_units) {
    fail("a growing map starts from {} units, so ⟦size⟧ cannot be {}", first_units, *unit_limit);
  }
  const Training chosen = with_growing_defaults(training, samples.rows());
  RowStream rows(samples, chosen.order, chosen.seed);
  const std::size_t steps =
      chosen.steps ? *chosen.steps : chosen.epochs.value() * rows.rows_in_pass();
  const Neighbourhood neighbourhood(chosen.kernel, chosen.sigma.value().start, growth_kernel_depth);
  GrowingSheet sheet(starting_prototypes(samples, square(2, 2), chosen.init, chosen.seed),
                     growth_threshold(samples, chosen),
                     unit_limit.value_or(default_unit_limit(rows.rows_in_pass())));

  // Units are added between short rounds of steps, so that a round can use the vectorised search.
  std::vector<double> fractions;
  for (std::size_t step = 0; step < steps && !sheet.is_full();) {
    report(progress, 0.5 * static_cast<double>(step) / static_cast<double>(steps));
    const Grown before = sheet.numbered();
    VectorSpace space(samples, before.prototypes, chosen.metric);
    std::vector<std::pair<Unit, double>> errors;
    for (; step < steps && errors.size() < before.lattice.units(); ++step) {
      const std::size_t row = rows.next();
      const Unit winner = space.winner(row);
      errors.emplace_back(
          winner, growth_error(chosen.metric, samples.row(row), before.prototypes.row(winner)));
      const double rate =
          value_at(chosen.rate.value(), chosen.decay.value(), chosen.ordering_share, step, steps);
      const UnitRange range = neighbourhood.weigh_around(before.lattice, winner, fractions);
      for (double& fraction : fractions) fraction *= rate;
      space.move(row, range.first, fractions);
    }
    sheet.take(space.prototypes());
    for (const auto& [winner, error] : errors) sheet.add_error(winner, error);
  }

  Training smoothing = chosen;
  smoothing.rule = Rule::batch;
  smoothing.epochs = epochs_after_growth;
  smoothing.steps.reset();
  smoothing.spread.reset();
  Grown grown = sheet.numbered();
  grown.prototypes = train(samples, grown.lattice, smoothing, std::move(grown.prototypes),
                           [&](double share) { return !progress || progress(0.5 + share / 2); });
  return grown;
}

}  // namespace tessom
