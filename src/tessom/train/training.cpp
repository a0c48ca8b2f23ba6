#include "tessom/train/training.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"

namespace tessom {
namespace {

constexpr double largest_sigma = 1e6;
constexpr double textbook_end = 0.7;
constexpr std::size_t most_epochs = 1'000'000;
constexpr std::size_t most_steps = 1'000'000'000'000;

void check_schedule(const std::optional<Schedule>& schedule, std::string_view option, double limit,
                    std::optional<Decay> decay) {
  if (!schedule) return;
  for (const double value : {schedule->start, schedule->end, schedule->residual.value_or(0)}) {
    if (!(value >= 0 && value <= limit)) {
      fail("{} cannot be {}; it must be from 0 to {:.0f}", option, value, limit);
    }
    if (value > 0 && value < 1e-100) {
      fail("{} cannot be {}; use 0, or 1e-100 or more", option, value);
    }
  }
  if (schedule->residual && decay.value_or(Decay::linear_residual) != Decay::linear_residual) {
    fail("{} has a third value, which only ⟦decay=linear-residual⟧ uses", option);
  }
}

void check_count(std::optional<std::size_t> count, std::string_view option, std::size_t limit) {
  if (count && (*count < 1 || *count > limit)) {
    fail("{} cannot be {}; it must be from 1 to {}", option, *count, limit);
  }
}

// Twicing makes a neighbourhood act as a narrower one. With fewer rows than units it is wider
// still, so that it holds enough rows.
double twiced_end(std::size_t units, std::size_t rows) {
  const double units_per_row =
      static_cast<double>(units) / static_cast<double>(std::max<std::size_t>(rows, 1));
  return 1.05 * std::sqrt(std::clamp(units_per_row, 1.0, 2.0));
}

Schedule default_sigma(Kernel kernel, const Lattice& lattice, double gaussian_end) {
  const double wide = lattice.breadth() / 4;
  const auto from = [](double start, double end) {
    const auto rounded = [](double sigma) { return std::round(sigma * 100) / 100; };
    return Schedule{rounded(std::max(start, end)), rounded(end)};
  };
  // For the same σ the other kernels are narrower than the Gaussian, and the exponential wider.
  switch (kernel) {
    case Kernel::gaussian:
      return from(wide, gaussian_end);
    case Kernel::epanechnikov:
      return from(2 * wide, 1.4);
    case Kernel::exponential:
      return from(std::sqrt(wide), 0.85);
    default:
      return from(2 * wide, 1);
  }
}

// Fewer as the rows, the units or the columns make each epoch cost more.
std::size_t default_epochs(std::size_t units, std::size_t rows, std::size_t columns, bool refines) {
  const std::size_t by_rows = 10'000'000 / std::max(rows, 20 * units);
  if (!refines) return std::clamp<std::size_t>(by_rows, 30, 100);
  const std::size_t by_numbers = 18'000'000 / (units * std::max<std::size_t>(columns, 1));
  return std::min(std::clamp<std::size_t>(by_rows, 45, 60), std::max<std::size_t>(by_numbers, 21));
}

Training with_batch_defaults(Training training, const Lattice& lattice, std::size_t rows,
                             std::size_t columns) {
  if (!training.refine) training.refine = !training.sigma || training.quick == true;
  if (!training.quick) training.quick = *training.refine && !training.sigma && !training.epochs;
  // Epochs of samples cost little, and it takes many to average out their noise.
  if (!training.epochs && *training.quick && !*training.refine) training.epochs = 100;
  if (!training.epochs) {
    training.epochs = default_epochs(lattice.units(), rows, columns, *training.refine);
  }
  if (!training.sigma) {
    const double end = *training.refine ? twiced_end(lattice.units(), rows) : textbook_end;
    training.sigma = default_sigma(training.kernel, lattice, end);
  }
  return training;
}

}  // namespace

void check(const Training& training) {
  check_schedule(training.sigma, "⟦sigma⟧", largest_sigma, training.decay);
  check_schedule(training.rate, "⟦rate⟧", 1, training.decay);
  check_count(training.epochs, "⟦epochs⟧", most_epochs);
  check_count(training.steps, "⟦steps⟧", most_steps);
  if (training.threads != 0) check_count(training.threads, "⟦threads⟧", most_threads);
  if (!(training.ordering_share > 0 && training.ordering_share <= 1)) {
    fail("⟦ordering-share⟧ cannot be {}; it must be above 0 and at most 1",
         training.ordering_share);
  }
  if (training.spread && !(*training.spread > 0 && *training.spread < 1)) {
    fail("⟦spread⟧ cannot be {}; it must be above 0 and below 1", *training.spread);
  }
  if (training.spread && training.rule != Rule::growing) fail("⟦spread⟧ needs ⟦rule=growing⟧");
  if (training.epochs && training.steps) fail("give ⟦epochs⟧ or ⟦steps⟧, not both");
  if (training.steps && training.rule == Rule::batch) {
    fail("⟦steps⟧ counts online steps; give the batch rule ⟦epochs⟧");
  }
}

Training with_target_defaults(Training training, const Lattice& lattice) {
  constexpr double narrow_end = 0.55;
  constexpr std::size_t epochs = 30;
  if (training.sigma) return training;
  training.sigma = default_sigma(training.kernel, lattice, narrow_end);
  if (training.steps || training.rule.value_or(Rule::batch) != Rule::batch) return training;
  training.refine = training.refine.value_or(true);
  training.quick = training.quick.value_or(*training.refine && !training.epochs);
  training.epochs = training.epochs.value_or(epochs);
  training.decay = training.decay.value_or(Decay::inverse);
  return training;
}

Training with_defaults(Training training, const Lattice& lattice, std::size_t rows,
                       std::size_t columns) {
  check(training);
  if (!training.rule) training.rule = training.steps ? Rule::online : Rule::batch;
  const bool has_residual =
      (training.sigma && training.sigma->residual) || (training.rate && training.rate->residual);
  if (!training.decay && has_residual) training.decay = Decay::linear_residual;
  if (!training.decay) {
    // The inverse curve spends longer on the narrow neighbourhoods, where a map is refined.
    const bool is_own_schedule = !training.sigma && training.rule == Rule::batch;
    training.decay = is_own_schedule ? Decay::inverse : Decay::exponential;
  }
  if (training.rule == Rule::batch) return with_batch_defaults(training, lattice, rows, columns);
  if (training.refine == true) fail("⟦refine=on⟧ needs ⟦rule=batch⟧");
  if (training.quick == true) fail("⟦quick=on⟧ needs ⟦rule=batch⟧");
  if (!training.sigma) training.sigma = default_sigma(training.kernel, lattice, textbook_end);
  if (!training.rate) training.rate = Schedule{0.5, 0.01};
  if (!training.epochs && !training.steps) {
    constexpr std::size_t steps_per_unit = 500;
    training.epochs = std::min(
        divide_up(steps_per_unit * lattice.units(), std::max<std::size_t>(rows, 1)), most_epochs);
  }
  return training;
}

}  // namespace tessom
