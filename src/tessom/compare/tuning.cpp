#include "tessom/compare/tuning.h"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <vector>

#include "tessom/compare/steps.h"
#include "tessom/core/fail.h"

namespace tessom {
namespace {

constexpr std::size_t most_evaluations = 100'000;

// A topographic error that is worse by 0.01 costs as much as a tenth of the MSE.
constexpr double disorder_penalty = 10;

struct Knob {
  double* value;
  double greatest;
};

std::vector<Knob> knobs_of(Training& training) {
  std::vector<Knob> knobs;
  const auto add = [&](Schedule& schedule, double greatest) {
    knobs.push_back({&schedule.start, greatest});
    knobs.push_back({&schedule.end, greatest});
    if (schedule.residual) knobs.push_back({&*schedule.residual, greatest});
  };
  add(training.sigma.value(), 1e6);
  if (training.rule != Rule::batch) add(training.rate.value(), 1);
  std::erase_if(knobs, [](const Knob& knob) { return *knob.value == 0; });
  return knobs;
}

// The search is over logarithms, which keeps the values above 0.
class ScheduleSearch {
 public:
  ScheduleSearch(const Training& start, TuningGoal goal,
                 const std::function<Errors(const Training&)>& errors_with)
      : start_(start), best_(start), goal_(goal), errors_with_(&errors_with) {}

  Training run(std::optional<std::size_t> evaluations) {
    std::vector<double> point;
    std::vector<double> least;
    std::vector<double> greatest;
    for (const Knob& knob : knobs_of(start_)) {
      point.push_back(std::log(*knob.value));
      least.push_back(std::min(point.back(), std::log(1e-6)));
      greatest.push_back(std::log(knob.greatest));
    }
    if (point.empty()) return start_;
    const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> owner(
        nlopt_create(NLOPT_LN_NELDERMEAD, static_cast<unsigned>(point.size())), nlopt_destroy);
    optimiser_ = owner.get();
    if (!optimiser_) throw std::bad_alloc();
    nlopt_set_min_objective(optimiser_, objective, this);
    nlopt_set_lower_bounds(optimiser_, least.data());
    nlopt_set_upper_bounds(optimiser_, greatest.data());
    nlopt_set_initial_step1(optimiser_, 0.4);
    nlopt_set_xtol_abs1(optimiser_, 1e-3);
    nlopt_set_maxeval(optimiser_, static_cast<int>(evaluations.value_or(20 * point.size())));
    double value = 0;
    const nlopt_result result = nlopt_optimize(optimiser_, point.data(), &value);
    if (failure_) std::rethrow_exception(failure_);
    if (result == NLOPT_OUT_OF_MEMORY) throw std::bad_alloc();
    return best_;
  }

 private:
  // An exception must not pass through NLopt's C.
  static double objective(unsigned /*size*/, const double* point, double* /*gradient*/,
                          void* data) {
    auto& search = *static_cast<ScheduleSearch*>(data);
    try {
      return search.cost_at(point);
    } catch (...) {
      search.failure_ = std::current_exception();
      nlopt_force_stop(search.optimiser_);
      return HUGE_VAL;
    }
  }

  double cost_at(const double* point) {
    // The first point is the start, which is tried unrounded and sets the standard.
    if (!first_) {
      first_ = (*errors_with_)(start_);
      return least_mse_ = first_->mse;
    }
    Training training = start_;
    for (const Knob& knob : knobs_of(training)) {
      *knob.value = to_three_digits(std::exp(*point++));
    }
    const Errors errors = (*errors_with_)(training);
    const double disorder =
        goal_ == TuningGoal::mse
            ? 0
            : std::max(0.0, errors.topographic_error - first_->topographic_error);
    if (disorder == 0 && errors.mse < least_mse_) {
      best_ = training;
      least_mse_ = errors.mse;
    }
    return errors.mse + disorder_penalty * disorder * first_->mse;
  }

  Training start_;
  Training best_;
  TuningGoal goal_;
  const std::function<Errors(const Training&)>* errors_with_;
  std::optional<Errors> first_;
  double least_mse_ = 0;
  nlopt_opt optimiser_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace

Training tune(const Training& start, const Tuning& tuning,
              const std::function<Errors(const Training&)>& errors_with) {
  if (tuning.evaluations && (*tuning.evaluations == 0 || *tuning.evaluations > most_evaluations)) {
    fail("⟦evaluations⟧ cannot be {}; it must be from 1 to {}", *tuning.evaluations,
         most_evaluations);
  }
  return ScheduleSearch(start, tuning.goal, errors_with).run(tuning.evaluations);
}

}  // namespace tessom
