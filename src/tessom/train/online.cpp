#include "tessom/train/online.h"

#include <vector>

#include "tessom/train/lattice_lines.h"

namespace tessom {
namespace {

// A move by exp(-21), under a billionth of the way, is lost in a float's rounding.
constexpr double online_kernel_depth = 21;
constexpr std::size_t steps_between_reports = 1024;

// The share of the way, η·θ, that each unit moves in a step.
class Fractions {
 public:
  explicit Fractions(const Lattice& lattice) : lattice_(&lattice), lines_(lines_of(lattice)) {}

  std::span<const double> values() const { return values_; }

  // Returns the units that the values are for. The others stay.
  UnitRange set(const Neighbourhood& neighbourhood, double rate, Unit winner) {
    if (!lines_ || neighbourhood.kernel() != Kernel::gaussian || neighbourhood.reach() == 0) {
      const UnitRange range = neighbourhood.weigh_around(*lattice_, winner, values_);
      for (double& value : values_) value *= rate;
      return range;
    }
    weigh(lines_->places, neighbourhood, winner, along_);
    weigh(lines_->lines, neighbourhood, winner, across_);
    for (double& weight : across_) weight *= rate;
    const UnitRange range = lattice_->around(winner, neighbourhood.reach());
    values_.resize(range.size());
    for (std::size_t unit = range.first; double& value : values_) {
      value = along_[lines_->places.group_of[unit]] * across_[lines_->lines.group_of[unit]];
      ++unit;
    }
    return range;
  }

 private:
  static void weigh(const UnitGroups& groups, const Neighbourhood& neighbourhood, Unit winner,
                    std::vector<double>& weights) {
    const auto squares = groups.squared_distances.row(groups.group_of[winner]);
    weights.assign(squares.begin(), squares.end());
    neighbourhood.weigh(weights);
  }

  const Lattice* lattice_;
  std::optional<LatticeLines> lines_;
  std::vector<double> along_;
  std::vector<double> across_;
  std::vector<double> values_;
};

}  // namespace

void train_online(RowStream rows, const Lattice& lattice, const Training& training, Space& space,
                  const Observer& observer, const std::function<Points()>& snapshot) {
  const std::size_t steps =
      training.steps ? *training.steps : training.epochs.value() * rows.rows_in_pass();
  const auto in_epoch = static_cast<double>(training.steps ? 1 : rows.rows_in_pass());
  const auto show = [&](std::size_t done) {
    if (observer.wants(done, steps)) {
      observer.visit(static_cast<double>(done) / in_epoch, snapshot());
    }
  };
  const auto next_row = [&](std::size_t step) {
    show(step);
    return rows.next();
  };
  train_online(steps, next_row, lattice, training, space, observer.progress);
  show(steps);
}

void train_online(std::size_t steps, const std::function<std::size_t(std::size_t step)>& row_at,
                  const Lattice& lattice, const Training& training, Space& space,
                  const Progress& progress) {
  Fractions fractions(lattice);
  for (std::size_t step = 0; step < steps; ++step) {
    if (step % steps_between_reports == 0) {
      report(progress, static_cast<double>(step) / static_cast<double>(steps));
    }
    const auto now = [&](const Schedule& schedule) {
      return value_at(schedule, training.decay.value(), training.ordering_share, step, steps);
    };
    const Neighbourhood neighbourhood(training.kernel, now(training.sigma.value()),
                                      online_kernel_depth);
    const double rate = now(training.rate.value());

    const std::size_t row = row_at(step);
    const UnitRange range = fractions.set(neighbourhood, rate, space.winner(row));
    space.move(row, range.first, fractions.values());
  }
}

}  // namespace tessom
