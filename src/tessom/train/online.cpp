#include "tessom/train/online.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/core/prefetch.h"
#include "tessom/train/fractions.h"
#include "tessom/train/lockstep.h"

namespace tessom {
namespace {

constexpr std::size_t steps_between_reports = 1024;

// What the schedules give for one step.
struct Pull {
  Neighbourhood neighbourhood;
  double rate;
};

Pull pull_at(const Training& training, std::size_t step, std::size_t steps) {
  const auto now = [&](const Schedule& schedule) {
    return value_at(schedule, training.decay.value(), training.ordering_share, step, steps);
  };
  return {{training.kernel, now(training.sigma.value()), online_kernel_depth},
          now(training.rate.value())};
}

// Draws the rows in runs, each of which ends where the observer is next to hear, and calls
// `take_steps(first step, all steps, rows)` for each.
template <class TakeSteps>
void for_each_run(RowStream& rows, const Training& training, const Observer& observer,
                  const std::function<Points()>& snapshot, const TakeSteps& take_steps) {
  const std::size_t steps =
      training.steps ? *training.steps : training.epochs.value() * rows.rows_in_pass();
  const auto in_epoch = static_cast<double>(training.steps ? 1 : rows.rows_in_pass());
  std::vector<std::size_t> run;
  for (std::size_t done = 0;; done += run.size()) {
    if (done < steps && done % steps_between_reports == 0) {
      report(observer.progress, static_cast<double>(done) / static_cast<double>(steps));
    }
    if (observer.wants(done, steps)) {
      observer.visit(static_cast<double>(done) / in_epoch, snapshot());
    }
    if (done == steps) return;
    const auto ends_run = [&](std::size_t step) {
      return step == steps || step % steps_between_reports == 0 || observer.wants(step, steps);
    };
    run.clear();
    do {
      run.push_back(rows.next());
    } while (!ends_run(done + run.size()));
    take_steps(done, steps, std::span<const std::size_t>(run));
  }
}

void take_step(const Pull& pull, std::size_t row, Fractions<double>& fractions, Space& space) {
  const UnitRange range = fractions.set(pull.neighbourhood, pull.rate, space.winner(row));
  space.move(row, range.first, fractions.of(range));
}

// With T threads a step takes work/T, and T exchanges between cores. The sum is least at this T.
std::size_t threads_for(std::size_t numbers, std::size_t threads) {
  constexpr double numbers_per_exchange = 4000;
  const auto best =
      static_cast<std::size_t>(std::sqrt(static_cast<double>(numbers) / numbers_per_exchange));
  return std::clamp<std::size_t>(best, 1, threads == 0 ? usable_cores() : threads);
}

// The steps of a vector space. Each thread moves and searches its own parts of the prototypes.
class VectorSteps {
 public:
  VectorSteps(const Lattice& lattice, const Training& training, VectorSpace& space)
      : lattice_(&lattice),
        training_(&training),
        samples_(&space.samples()),
        numbers_(lattice.units() * samples_->columns()),
        prototypes_(&space.divided(threads_for(numbers_, training.threads))),
        pattern_(UnitPattern<float>::of(lattice)) {}

  void take(std::size_t first_step, std::size_t steps, std::span<const std::size_t> rows) {
    // Enough for a sleeping thread to wake, and about an eighth of what the run takes.
    const std::chrono::nanoseconds patience(500'000 + numbers_ * rows.size() / 128);
    // If the threads give up, one finishes the run.
    std::size_t done = 0;
    for (std::size_t threads = prototypes_->parts(); done < rows.size(); threads = 1) {
      Lockstep::run(threads, patience, [&, from = done](Lockstep& lockstep) {
        const std::size_t taken = take_in(lockstep, first_step + from, steps, rows.subspan(from));
        if (lockstep.rank() == 0) done += taken;
      });
    }
  }

 private:
  // Returns how many steps were taken.
  std::size_t take_in(Lockstep& lockstep, std::size_t first_step, std::size_t steps,
                      std::span<const std::size_t> rows) {
    const auto row = [&](std::size_t i) {
      return samples_->row(rows[std::min(i, rows.size() - 1)]);
    };
    Fractions<float> fractions(*lattice_, pattern_, MovingPrototypes::block_units);
    if (lockstep.size() > 1) {
      fractions.keep_to([&](std::size_t block) {
        return prototypes_->part_of(block) % lockstep.size() == lockstep.rank();
      });
    }
    MovingPrototypes::Move move;
    for (std::size_t i = 0;; ++i) {
      hwy::Prefetch(&row(i + 1).front());
      hwy::Prefetch(&row(i + 1).back());
      BestUnit best;
      for (auto part = lockstep.rank(); part < prototypes_->parts(); part += lockstep.size()) {
        best = std::min(best, prototypes_->move_and_search(part, move, row(i)));
      }
      if (i == rows.size()) return i;
      lockstep.offer(best);
      const Pull pull = pull_at(*training_, first_step + i, steps);  // While the offers travel.
      const Unit winner = lockstep.winner();
      if (lockstep.has_given_up()) return i;
      const UnitRange range = fractions.set(pull.neighbourhood, pull.rate, winner);
      move = {row(i), range.first, fractions.of(range)};
    }
  }

  const Lattice* lattice_;
  const Training* training_;
  const Samples* samples_;
  std::size_t numbers_;  // In all the prototypes.
  MovingPrototypes* prototypes_;
  std::optional<UnitPattern<float>> pattern_;
};

}  // namespace

void train_online(RowStream rows, const Lattice& lattice, const Training& training, Space& space,
                  const Observer& observer, const std::function<Points()>& snapshot) {
  const auto pattern = UnitPattern<double>::of(lattice);
  Fractions<double> fractions(lattice, pattern);
  for_each_run(rows, training, observer, snapshot, [&](auto step, auto steps, auto run) {
    for (const std::size_t row : run) {
      take_step(pull_at(training, step++, steps), row, fractions, space);
    }
  });
}

void train_online(RowStream rows, const Lattice& lattice, const Training& training,
                  VectorSpace& space, const Observer& observer,
                  const std::function<Points()>& snapshot) {
  const PoolScope helpers;
  VectorSteps vector_steps(lattice, training, space);
  for_each_run(rows, training, observer, snapshot,
               [&](auto step, auto steps, auto run) { vector_steps.take(step, steps, run); });
}

void train_online(std::size_t steps, const std::function<std::size_t(std::size_t step)>& row_at,
                  const Lattice& lattice, const Training& training, Space& space,
                  const Progress& progress) {
  const auto pattern = UnitPattern<double>::of(lattice);
  Fractions<double> fractions(lattice, pattern);
  for (std::size_t step = 0; step < steps; ++step) {
    if (step % steps_between_reports == 0) {
      report(progress, static_cast<double>(step) / static_cast<double>(steps));
    }
    take_step(pull_at(training, step, steps), row_at(step), fractions, space);
  }
}

}  // namespace tessom
