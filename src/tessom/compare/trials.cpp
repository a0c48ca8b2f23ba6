// Every candidate on every fold, with whole trials in parallel.
#include <algorithm>
#include <atomic>
#include <thread>

#include "tessom/compare/steps.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"

namespace tessom {
namespace {

// Each trial that runs has its own copy of the prepared rows.
constexpr std::size_t bytes_for_trials = std::size_t{1} << 30U;

// The set-ups of this many folds are held at a time.
constexpr std::size_t folds_at_a_time = 32;

// Learning the scaling costs as much as a short training, so candidates share it where they can.
struct SharedSetups {
  std::vector<std::size_t> owners;        // The first candidate to need each.
  std::vector<std::size_t> of_candidate;  // Indices of `owners`.
};

SharedSetups shared_setups(const std::vector<Candidate>& candidates) {
  SharedSetups shared;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const FitOptions& own = candidates[i].options;
    const auto same = std::ranges::find_if(shared.owners, [&](std::size_t owner) {
      const FitOptions& other = candidates[owner].options;
      return own.columns == other.columns && own.training.metric == other.training.metric &&
             own.start.has_value() == other.start.has_value() && own.method == other.method &&
             !own.geometry().plain_twin && !other.geometry().plain_twin;
    });
    shared.of_candidate.push_back(static_cast<std::size_t>(same - shared.owners.begin()));
    if (same == shared.owners.end()) shared.owners.push_back(i);
  }
  return shared;
}

}  // namespace

std::vector<Trial> run_trials(const CrossValidation& validation,
                              const std::vector<Candidate>& candidates,
                              const std::vector<std::vector<std::size_t>>& folds,
                              std::size_t bytes_per_trial, const Progress& progress) {
  std::vector<Trial> trials(folds.size() * candidates.size());
  const std::size_t threads =
      validation.scoring.threads == 0 ? usable_cores() : validation.scoring.threads;
  const std::size_t at_once = std::clamp<std::size_t>(bytes_for_trials / bytes_per_trial, 1,
                                                      std::min(threads, trials.size()));
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::size_t> done = 0;
  std::atomic<bool> goes_on = true;
  const Progress on_callers_thread = [&](double /*share*/) -> bool {
    if (progress && std::this_thread::get_id() == caller) {
      goes_on = progress(static_cast<double>(done) / static_cast<double>(trials.size()));
    }
    return goes_on;
  };
  const auto on_fold = [&](Candidate candidate, std::size_t fold) {
    candidate.options.progress = on_callers_thread;
    candidate.options.training.threads = threads / at_once;
    // The luck of a training is part of what varies from fold to fold.
    candidate.options.training.seed += 1'000'003 * fold;
    return candidate;
  };

  const SharedSetups shared = shared_setups(candidates);
  const std::size_t kinds = shared.owners.size();
  for (std::size_t first = 0; first < folds.size(); first += folds_at_a_time) {
    const std::size_t count = std::min(folds_at_a_time, folds.size() - first);
    std::vector<std::optional<Setup>> setups(count * kinds);
    parallel_for(setups.size(), 1, at_once, [&](std::size_t i, std::size_t /*last*/) {
      report(on_callers_thread, 0);
      const std::size_t fold = first + i / kinds;
      const Candidate owner = on_fold(candidates[shared.owners[i % kinds]], fold);
      setups[i] = set_up_fold(validation.table, folds[fold], owner.options);
    });
    parallel_for(count * candidates.size(), 1, at_once, [&](std::size_t i, std::size_t /*last*/) {
      const std::size_t fold = first + i / candidates.size();
      const std::size_t which = i % candidates.size();
      trials[fold * candidates.size() + which] =
          run_trial(validation, on_fold(candidates[which], fold), folds[fold],
                    setups[(fold - first) * kinds + shared.of_candidate[which]]);
      ++done;
    });
  }
  return trials;
}

}  // namespace tessom
