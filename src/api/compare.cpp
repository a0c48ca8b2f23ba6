#include "tessom/api/compare.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "tessom/analysis/folds.h"
#include "tessom/analysis/intrinsic_dimension.h"
#include "tessom/api/compare_steps.h"
#include "tessom/api/fit_steps.h"
#include "tessom/api/score.h"
#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/lattice/grid.h"
#include "tessom/table/names.h"
#include "tessom/table/scaling.h"

namespace tessom {
namespace {

constexpr std::size_t default_folds = 10;
constexpr std::size_t spare_folds = 4;  // Or a candidate would have to win every fold.

// Each trial that runs has its own copy of the prepared rows.
constexpr std::size_t bytes_for_trials = std::size_t{1} << 30U;

// The whole table as one candidate sees it. A bad cell is thus reported once, by its real line.
struct WholeTable {
  Preparation preparation;
  Prepared rows;
};

WholeTable whole_table(const Arena& arena, const FitOptions& options,
                       std::vector<std::string>& notes) {
  Preparation preparation = arena.ground ? arena.ground->preparation
                                         : select_columns(arena.table, options.columns, notes);
  if (!arena.ground) learn_scaling(arena.table, scaling_needs(options), preparation, notes);
  Prepared rows = prepare(arena.table, preparation, arena.scoring.threads);
  return {std::move(preparation), std::move(rows)};
}

// One step of a map of one unit reads the regions and settles which column is which.
std::optional<Map> ground_of(const Table& table, const std::vector<Candidate>& candidates) {
  const auto first =
      std::ranges::find_if(candidates, &FitOptions::has_regions, &Candidate::options);
  if (first == candidates.end()) return std::nullopt;
  return fit(table, {.lattice = chain(1),
                     .training = {.steps = 1},
                     .columns = first->options.columns,
                     .regions = first->options.regions,
                     .clusters = no_clusters});
}

// The rows that a fold may hold out. The rest are in every training.
std::vector<std::size_t> rows_to_hold_out(const Arena& arena, const WholeTable& whole) {
  const Samples samples = whole.rows.samples();
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (samples.counts(row) && (!arena.ground || known_columns(samples.row(row)) == 2)) {
      rows.push_back(row);
    }
  }
  // A log scale allows for zeros only if its training met one.
  for (const Feature& feature : whole.preparation.features) {
    if (feature.log_shift.value_or(0) == 0) continue;
    const std::size_t column = ColumnFinder(arena.table).find(feature.column).value();
    const std::vector<double> values = numbers_of(arena.table, arena.table.columns[column]);
    std::erase(rows, static_cast<std::size_t>(std::ranges::find(values, 0.0) - values.begin()));
  }
  return rows;
}

std::size_t dimensions_of_map(const FitOptions& options) {
  if (options.training.rule == Rule::growing) return 2;
  if (const auto* const lattice = std::get_if<Lattice>(&options.lattice)) {
    return dimensions_of_kind(lattice->shape().kind);
  }
  const Map* const start = options.start ? std::get_if<Map>(&*options.start) : nullptr;
  return start != nullptr ? dimensions_of_kind(start->lattice.shape().kind) : 0;
}

std::vector<Contender> contenders_for(const Arena& arena,
                                      const std::vector<Candidate>& candidates) {
  std::vector<std::pair<Preparation, Metric>> spaces;
  std::vector<Contender> contenders;
  for (const Candidate& candidate : candidates) {
    std::vector<std::string> repeated_notes;
    spaces.emplace_back(
        arena.ground ? Preparation()
                     : select_columns(arena.table, candidate.options.columns, repeated_notes),
        candidate.options.training.metric);
    const auto space = std::ranges::find(spaces, spaces.back()) - spaces.begin();
    contenders.push_back({.name = candidate.name,
                          .dimensions = dimensions_of_map(candidate.options),
                          .space = static_cast<std::size_t>(space)});
  }
  return contenders;
}

// Fold by fold, then candidate by candidate.
std::vector<Trial> run_trials(const Arena& arena, const std::vector<Candidate>& candidates,
                              const std::vector<std::vector<std::size_t>>& folds,
                              std::size_t bytes_per_trial, const Progress& progress) {
  std::vector<Trial> trials(folds.size() * candidates.size());
  const std::size_t threads = arena.scoring.threads == 0 ? usable_cores() : arena.scoring.threads;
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
  parallel_for(trials.size(), 1, at_once, [&](std::size_t trial, std::size_t /*last*/) {
    const std::size_t fold = trial / candidates.size();
    Candidate candidate = candidates[trial % candidates.size()];
    candidate.options.progress = on_callers_thread;
    candidate.options.training.threads = threads / at_once;
    // The luck of a training is part of what varies from fold to fold.
    candidate.options.training.seed += 1'000'003 * fold;
    trials[trial] = run_trial(arena, candidate, folds[fold]);
    ++done;
  });
  return trials;
}

void record_trials(const std::vector<Trial>& trials, bool has_regions, Comparison& result) {
  const std::size_t count = result.contenders.size();
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Trial& trial = trials[i];
    Contender& contender = result.contenders[i % count];
    for (const auto& [measure, value] : trial.scores.values) {
      contender.folds[measure].push_back(value);
    }
    contender.units += static_cast<double>(trial.units);
    if (has_regions) contender.trespassers.push_back(static_cast<double>(trial.trespassers));
  }
  for (Contender& contender : result.contenders) {
    contender.units /= static_cast<double>(result.folds * result.repeats);
  }
  for (const std::string& note : trials.front().scores.notes) {
    result.notes.push_back("in the first fold, " + note);
  }
  for (const auto& entry : trials.front().scores.values) {
    result.tests[entry.first] = test_differences(result.contenders, entry.first);
  }
}

void choose_folds(const CompareOptions& options, std::size_t candidates, Comparison& result) {
  const std::size_t needed = folds_to_detect(candidates);
  result.folds = options.folds.value_or(default_folds);
  result.repeats =
      options.repeats.value_or(options.folds ? 1 : divide_up(needed + spare_folds, default_folds));
  if (result.folds * result.repeats >= needed) return;
  result.notes.push_back(fmt::format(
      "too few folds: with {} candidates no difference can be significant on fewer than {} in all, "
      "and there are {}; raise --folds or --repeats",
      candidates, needed, result.folds * result.repeats));
}

Candidate ready_to_train(const Arena& arena, Candidate candidate, const Progress& progress) {
  if (!candidate.tuning) return candidate;
  FitOptions options = candidate.options;
  options.training.threads = arena.scoring.threads;
  options.progress = [&](double /*share*/) { return !progress || progress(1); };
  const Training tuned = tuned_on(arena.table, std::move(options), *candidate.tuning);
  candidate.options.training = tuned;
  change_setting(candidate, "--sigma", schedule_text(tuned.sigma.value()));
  // The default curve depends on whether σ is given.
  change_setting(candidate, "--decay", std::string(name_of(tuned.decay.value())));
  if (tuned.rule != Rule::batch) {
    change_setting(candidate, "--rate", schedule_text(tuned.rate.value()));
  }
  return candidate;
}

}  // namespace

Comparison compare(const Table& table, std::vector<Candidate> candidates,
                   const CompareOptions& options) {
  if (candidates.empty() || candidates.size() > most_candidates) {
    fail("a comparison takes from 1 to {} candidates, not {}", most_candidates, candidates.size());
  }
  check(options.scoring);
  for (const Candidate& candidate : candidates) check(candidate.options.training);
  Arena arena = {table, options.scoring, {}, ground_of(table, candidates)};
  arena.scoring.measures.insert(Measure::trustworthiness);

  Comparison result;
  std::vector<std::vector<std::size_t>> folds;
  std::size_t bytes_per_trial = 0;
  {
    const WholeTable whole = whole_table(arena, candidates[0].options, result.notes);
    const Samples samples = whole.rows.samples();
    candidates = line_up(std::move(candidates), samples, result.notes);
    choose_folds(options, candidates.size(), result);
    folds = deal_folds(rows_to_hold_out(arena, whole), result.folds, result.repeats,
                       arena.scoring.seed);
    result.intrinsic_dimension =
        intrinsic_dimension(samples, arena.scoring.seed, arena.scoring.threads);
    if (arena.scoring.measures.contains(Measure::purity)) {
      arena.labels = class_labels(whole.preparation, table, arena.scoring.label, &result.notes);
      if (arena.labels.empty()) result.notes.emplace_back("no purity, since no label has classes");
    }
    bytes_per_trial = samples.rows() * (sizeof(float) * samples.columns() + 32);
  }

  result.contenders = contenders_for(arena, candidates);
  if (differ_in_dimensions(result.contenders)) arena.scoring.measures.insert(Measure::continuity);
  record_trials(run_trials(arena, candidates, folds, bytes_per_trial, options.progress),
                arena.ground.has_value(), result);
  result.advice = advise(result.contenders, result.tests);
  result.recommended = ready_to_train(arena, candidates[result.advice.choice], options.progress);
  report(options.progress, 1);
  return result;
}

}  // namespace tessom
