// One candidate on one fold.
#include <cmath>
#include <utility>

#include "tessom/compare/steps.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/fit/flow.h"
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

Placement place_on_globe(const Map& map, const Prepared& rows,
                         const PointDistance& point_distance) {
  const std::size_t count = rows.values.rows();
  Placement placement = {std::vector<Unit>(count, no_unit),
                         std::vector<Unit>(count, no_unit),
                         std::vector<double>(count, HUGE_VAL),
                         rows.weights,
                         {}};
  for (std::size_t row = 0; row < count; ++row) {
    double second = HUGE_VAL;
    for (Unit unit = 0; unit < map.lattice.units(); ++unit) {
      const double apart = point_distance(rows.values.row(row), map.prototypes.row(unit));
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

std::optional<Setup> setup_for(const Table& table, const FitOptions& options) {
  if (options.method) return std::nullopt;
  LocalDataset rows(table, options.training.threads);
  return set_up_to_train(rows, options);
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
  return setup_for(subset(table, rows_other_than(held_out, table.rows)), options);
}

Training tuned_on(const Table& table, const FitOptions& options, const Tuning& tuning) {
  LocalDataset rows(table, options.training.threads);
  return tuned(rows, setup_for(table, options), options, tuning);
}

Trial run_trial(const CrossValidation& validation, const Candidate& candidate,
                const std::vector<std::size_t>& held_out, const std::optional<Setup>& setup) {
  const std::vector<std::size_t> kept = rows_other_than(held_out, validation.table.rows);
  FitOptions options = candidate.options;
  Map map = [&] {
    const Table training_rows = subset(validation.table, kept);
    LocalDataset rows(training_rows, options.training.threads);
    if (candidate.tuning) options.training = tuned(rows, setup, options, *candidate.tuning);
    return trained(rows, setup, options);
  }();

  Trial trial = {.units = map.lattice.units()};
  const PointDistance point_distance =
      (validation.common ? validation.common->geometry : map.geometry)->point_distance();
  if (validation.common) trial.forbidden_prototypes = bring_to(*validation.common, map);
  const std::size_t threads = options.training.threads;
  const auto on_map = [&](const std::vector<std::size_t>& some, const auto& use) {
    const Prepared rows = prepare(subset(validation.table, some), map.preparation, threads);
    const Placement placement = point_distance.lonlat_origin
                                    ? place_on_globe(map, rows, point_distance)
                                    : place(map, rows, {.threads = threads});
    return use(Mapped{map, rows.values, placement, point_distance, threads});
  };

  // A small fold has too few rows to be each other's neighbours, so training rows fill in.
  const ScoreOptions& scoring = validation.scoring;
  RowSample bystanders;
  if (held_out.size() < scoring.sample) {
    bystanders =
        on_map(sample_of(kept, scoring.sample - held_out.size(), scoring.seed),
               [&](const Mapped& mapped) { return sample_rows(mapped, scoring.sample, 0); });
  }
  Texts labels;
  if (!validation.labels.empty()) {
    for (const std::size_t row : held_out) labels.push_back(validation.labels[row]);
  }
  trial.scores = on_map(held_out, [&](const Mapped& mapped) {
    return scores_of(mapped, scoring, labels, bystanders);
  });
  return trial;
}

}  // namespace tessom
