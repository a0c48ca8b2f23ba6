#include "tessom/api/compare.h"

#include <algorithm>

#include "tessom/api/score.h"
#include "tessom/compare/folds.h"
#include "tessom/compare/steps.h"
#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/dataset/dataset.h"
#include "tessom/dataset/footprint.h"
#include "tessom/fit/flow.h"
#include "tessom/preprocess/square_matrix.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::size_t default_folds = 10;

// The scores of small folds are noisy, and more of them show a smaller difference.
constexpr std::size_t rows_for_steady_folds = 1000;
constexpr std::size_t spare_folds = 4;

// The rows that a fold may hold out. The rest are in every training.
std::vector<std::size_t> rows_to_hold_out(const CrossValidation& validation, const Prepared& all,
                                          const Preparation& preparation) {
  std::vector<std::size_t> rows = all.counted_rows();
  if (validation.common) {
    std::erase_if(rows, [&](std::size_t row) { return known_columns(all.values.row(row)) != 2; });
  }
  // A log scale allows for zeros only if its training met one.
  for (const Feature& feature : preparation.features) {
    if (feature.log_shift.value_or(0) == 0) continue;
    const std::size_t column = ColumnFinder(validation.table).find(feature.column).value();
    const std::vector<double> values =
        numbers_of(validation.table, validation.table.columns[column]);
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

std::vector<CandidateResult> results_for(const CrossValidation& validation,
                                         const std::vector<Candidate>& candidates) {
  std::vector<std::pair<Preparation, Metric>> spaces;
  std::vector<CandidateResult> results;
  for (const Candidate& candidate : candidates) {
    std::vector<std::string> repeated_notes;
    spaces.emplace_back(
        validation.common
            ? Preparation()
            : select_columns(validation.table, candidate.options.columns, repeated_notes),
        candidate.options.training.metric);
    const auto space = std::ranges::find(spaces, spaces.back()) - spaces.begin();
    results.push_back({.name = candidate.name,
                       .dimensions = dimensions_of_map(candidate.options),
                       .space = static_cast<std::size_t>(space)});
  }
  return results;
}

void record_trials(const std::vector<Trial>& trials, Comparison& result) {
  const std::size_t count = result.results.size();
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Trial& trial = trials[i];
    CandidateResult& candidate = result.results[i % count];
    for (const auto& [measure, value] : trial.scores.values) {
      candidate.folds[measure].push_back(value);
    }
    candidate.units += static_cast<double>(trial.units);
    if (trial.forbidden_prototypes) {
      candidate.forbidden_prototypes.push_back(static_cast<double>(*trial.forbidden_prototypes));
    }
  }
  for (CandidateResult& candidate : result.results) {
    candidate.units /= static_cast<double>(result.folds * result.repeats);
  }
  for (const std::string& note : trials.front().scores.notes) {
    result.notes.push_back("in the first fold, " + note);
  }
  Differences differences = test_differences(result.results, result.folds);
  result.tests = std::move(differences.of_measures);
  result.loss_tests = std::move(differences.of_loss);
}

void choose_folds(const CompareOptions& options, std::size_t candidates, std::size_t rows,
                  Comparison& result) {
  const std::size_t needed = folds_to_detect(candidates);
  result.folds = options.folds.value_or(default_folds);
  const std::size_t wanted = needed + (rows < rows_for_steady_folds ? spare_folds : 0);
  result.repeats = options.repeats.value_or(options.folds ? 1 : divide_up(wanted, default_folds));
  if (result.folds * result.repeats >= needed) return;
  result.notes.push_back(fmt::format(
      "too few folds: with {} candidates no difference can be significant on fewer than {} in all, "
      "and there are {}; raise ⟦folds⟧ or ⟦repeats⟧",
      candidates, needed, result.folds * result.repeats));
}

Candidate ready_to_train(const CrossValidation& validation, Candidate candidate,
                         const Progress& progress) {
  if (!candidate.tuning) return candidate;
  FitOptions options = candidate.options;
  options.training.threads = validation.scoring.threads;
  options.progress = [&](double /*share*/) { return !progress || progress(1); };
  const Training tuned = tuned_on(validation.table, options, *candidate.tuning);
  candidate.options.training = tuned;
  change_setting(candidate, "sigma", schedule_text(tuned.sigma.value()));
  // The default curve depends on whether σ is given.
  change_setting(candidate, "decay", std::string(name_of(tuned.decay.value())));
  // So do these.
  if (tuned.refine == true) change_setting(candidate, "refine", "on");
  if (tuned.quick == true) change_setting(candidate, "quick", "on");
  if (tuned.rule != Rule::batch) {
    change_setting(candidate, "rate", schedule_text(tuned.rate.value()));
  }
  return candidate;
}

// A fold of dissimilarities leaves out its columns too, and finds them by the rows' names.
std::optional<Table> named_square(const Table& table, const std::vector<Candidate>& candidates) {
  const auto is_precomputed = [](const Candidate& each) { return each.options.is_precomputed; };
  if (std::ranges::none_of(candidates, is_precomputed)) return std::nullopt;
  if (!std::ranges::all_of(candidates, is_precomputed)) {
    fail(
        "⟦metric=precomputed⟧ reads the table in its own way, so no other can be compared with it");
  }
  if (!candidates[0].options.columns.features.empty()) {
    fail("a comparison of dissimilarities takes no ⟦columns⟧; name the others by ⟦ignore⟧");
  }
  return with_row_names(table, candidates[0].options.columns);
}

}  // namespace

Comparison compare(const Table& given, std::vector<Candidate> candidates,
                   const CompareOptions& options) {
  if (candidates.empty() || candidates.size() > most_candidates) {
    fail("a comparison takes from 1 to {} candidates, not {}", most_candidates, candidates.size());
  }
  check(options.scoring);
  for (const Candidate& candidate : candidates) check(candidate.options.training);
  const std::optional<Table> square = named_square(given, candidates);
  const Table& table = square ? *square : given;
  CrossValidation validation = {table, options.scoring};
  validation.scoring.measures.insert({Measure::trustworthiness, Measure::continuity});

  Comparison result;
  std::vector<std::vector<std::size_t>> folds;
  std::optional<std::vector<Candidate>> equalised;
  std::size_t bytes_per_trial = 0;
  {
    // The whole table as one candidate sees it. A bad cell is thus reported once, by its real line.
    const auto twinned = std::ranges::find_if(candidates, [](const Candidate& each) {
      return each.options.geometry().plain_twin.has_value();
    });
    const std::unique_ptr<Dataset> held = held_dataset(table, validation.scoring.threads);
    Dataset& rows = *held;
    const Setup whole = set_up(
        rows, (twinned == candidates.end() ? candidates[0] : *twinned).options, result.notes);
    if (twinned != candidates.end()) validation.common = whole;
    rows.prepare({whole.preparation});
    whole.geometry->complete(table, rows.rows());
    const Prepared& prepared = rows.rows();
    candidates = expand_candidates(std::move(candidates), rows,
                                   whole.geometry->kind().most_default_units, result.notes);
    if (options.smoothing == LatticeSmoothing::equal) {
      equalised = at_equal_smoothing(candidates, *whole.geometry, table.rows);
    }
    choose_folds(options, candidates.size(), table.rows, result);
    folds = deal_folds(rows_to_hold_out(validation, prepared, whole.preparation), result.folds,
                       result.repeats, validation.scoring.seed);
    result.intrinsic_dimension =
        intrinsic_dimension(prepared, validation.scoring.seed, validation.scoring.threads);
    if (validation.scoring.measures.contains(Measure::purity)) {
      validation.labels =
          class_labels(whole.preparation, table, validation.scoring.label, &result.notes);
      if (validation.labels.empty()) {
        result.notes.emplace_back("no purity, since no label has classes");
      }
    }
    bytes_per_trial = table.rows * (sizeof(float) * prepared.numbers_per_row() + 32);
    if (square) bytes_per_trial += sizeof(float) * table.rows * table.rows;
    if (prepared.sparse) {  // Then it is the map that is large.
      bytes_per_trial += static_cast<std::size_t>(sparse_bytes_per_number) * rows.counts().columns *
                         candidates[0].options.units_asked_for();
    }
  }

  result.results = results_for(validation, candidates);
  const std::vector<Candidate>& as_run = equalised ? *equalised : candidates;
  for (std::size_t i = 0; equalised && i < as_run.size(); ++i) {
    result.results[i].sigma = as_run[i].options.training.sigma;
  }
  record_trials(run_trials(validation, as_run, folds, bytes_per_trial, options.progress), result);
  result.advice =
      advise(result.results, result.tests, result.loss_tests, result.intrinsic_dimension);

  // A schedule that only served to rank the lattices is left out, since a fit's own does better.
  const std::size_t choice = result.advice.choice;
  const bool keeps_sigma = candidates[choice].options.training.sigma || candidates[choice].tuning;
  result.recommended =
      ready_to_train(validation, (keeps_sigma ? as_run : candidates)[choice], options.progress);
  report(options.progress, 1);
  return result;
}

}  // namespace tessom
