// One candidate on one fold.
#include <cmath>
#include <utility>

#include "tessom/compare/steps.h"
#include "tessom/dataset/dataset.h"
#include "tessom/fit/flow.h"
#include "tessom/measure/prediction.h"
#include "tessom/model/prototype_table.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

std::vector<std::size_t> rows_other_than(const std::vector<std::size_t>& some, std::size_t rows) {
  std::vector<std::size_t> others;
  others.reserve(rows - some.size());
  auto next = some.begin();
  for (std::size_t row = 0; row < rows; ++row) {
    if (next != some.end() && *next == row) {
      ++next;
    } else {
      others.push_back(row);
    }
  }
  return others;
}

// Makes it a plain map of the `common` features. Returns how many prototypes `common` forbids.
std::size_t bring_to(const Setup& common, Map& map) {
  const Matrix<double> values = prototypes_in(map, common.preparation);
  map.preparation = common.preparation;
  map.adopt({from_data_units(values, common.preparation)});
  map.geometry = vector_geometry(map.training.metric);
  return common.geometry->forbidden_among(values);
}

Placement place_on_globe(const Map& map, const Prepared& rows, const StraightDistances& distances) {
  const std::size_t count = rows.values.rows();
  Placement placement = {std::vector<Unit>(count, no_unit),
                         std::vector<Unit>(count, no_unit),
                         std::vector<double>(count, HUGE_VAL),
                         rows.weights,
                         {}};
  for (std::size_t row = 0; row < count; ++row) {
    double second = HUGE_VAL;
    for (Unit unit = 0; unit < map.lattice.units(); ++unit) {
      const double apart = distances.to_unit(row, unit);
      if (apart < placement.distances[row]) {
        second = std::exchange(placement.distances[row], apart);
        placement.runners_up[row] = std::exchange(placement.winners[row], unit);
      } else if (apart < second) {
        second = apart;
        placement.runners_up[row] = unit;
      }
    }
  }
  return placement;
}

// Takes the rows from `first` on out of the placement, and returns those of them that count.
RowSample bystanders_from(std::size_t first, Placement& placement) {
  RowSample bystanders;
  for (std::size_t row = first; row < placement.winners.size(); ++row) {
    if (!placement.counts(row)) continue;
    bystanders.rows.push_back(row);
    bystanders.winners.push_back(placement.winners[row]);
  }
  placement.winners.resize(first);
  placement.runners_up.resize(first);
  placement.distances.resize(first);
  if (!placement.weights.empty()) placement.weights.resize(first);
  return bystanders;
}

std::optional<Setup> setup_for(const Table& table, const FitOptions& options) {
  if (options.method) return std::nullopt;
  return set_up_to_train(*held_dataset(table, options.training.threads), options);
}

Map trained(Dataset& rows, const std::optional<Setup>& setup, const FitOptions& options) {
  return setup ? train_map(rows, *setup, options) : train_map(rows, options).map;
}

Training tuned(Dataset& rows, const std::optional<Setup>& setup, FitOptions options,
               const Tuning& tuning) {
  return tune(trained(rows, setup, options).training, tuning, [&](const Training& training) {
    options.training = training;
    const Map map = trained(rows, setup, options);
    return errors_of(map.lattice, place(map, rows.rows(), {.threads = training.threads}));
  });
}

}  // namespace

std::optional<Setup> set_up_fold(const Table& table, const std::vector<std::size_t>& held_out,
                                 const FitOptions& options) {
  return setup_for(training_part(table, rows_other_than(held_out, table.rows), options), options);
}

Training tuned_on(const Table& table, const FitOptions& options, const Tuning& tuning) {
  return tuned(*held_dataset(table, options.training.threads), setup_for(table, options), options,
               tuning);
}

Trial run_trial(const CrossValidation& validation, const Candidate& candidate,
                const std::vector<std::size_t>& held_out, const std::optional<Setup>& setup) {
  const std::vector<std::size_t> kept = rows_other_than(held_out, validation.table.rows);
  FitOptions options = candidate.options;
  Map map = [&] {
    const Table training_rows = training_part(validation.table, kept, options);
    const std::unique_ptr<Dataset> rows = held_dataset(training_rows, options.training.threads);
    if (candidate.tuning) options.training = tuned(*rows, setup, options, *candidate.tuning);
    return trained(*rows, setup, options);
  }();

  Trial trial = {.units = map.lattice.units()};
  const std::shared_ptr<const Geometry> judge =
      validation.common ? validation.common->geometry : map.geometry;
  if (validation.common) trial.forbidden_prototypes = bring_to(*validation.common, map);

  // A small fold has too few rows to be each other's neighbours, so training rows fill in.
  const ScoreOptions& scoring = validation.scoring;
  std::vector<std::size_t> scored = held_out;
  if (held_out.size() < scoring.sample) {
    const auto others = sample_of(kept, scoring.sample - held_out.size(), scoring.seed);
    scored.insert(scored.end(), others.begin(), others.end());
  }
  const std::size_t threads = options.training.threads;
  const Table unseen = subset(validation.table, scored);
  const Prepared rows = prepare(map, unseen, threads);
  const auto distances = judge->straight(map.points(), rows, threads);
  Placement placement = judge->is_on_globe() ? place_on_globe(map, rows, *distances)
                                             : place(map, rows, {.threads = threads});
  const RowSample bystanders = bystanders_from(held_out.size(), placement);
  Texts labels;
  if (!validation.labels.empty()) {
    for (const std::size_t row : held_out) labels.push_back(validation.labels[row]);
  }
  trial.scores = scores_of({map, placement, *distances, threads}, scoring, labels, bystanders);
  add_prediction_scores(map, unseen, placement, trial.scores);
  return trial;
}

}  // namespace tessom
