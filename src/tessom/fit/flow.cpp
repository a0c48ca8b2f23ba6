#include "tessom/fit/flow.h"

#include "tessom/cluster/column_modes.h"
#include "tessom/core/file.h"
#include "tessom/core/random.h"
#include "tessom/core/text.h"
#include "tessom/dataset/footprint.h"
#include "tessom/fit/categories.h"
#include "tessom/fit/checkpoint.h"
#include "tessom/fit/finish.h"
#include "tessom/fit/holding_out.h"
#include "tessom/fit/lattice_choice.h"
#include "tessom/fit/relevance.h"
#include "tessom/fit/supervision.h"
#include "tessom/geometry/relational.h"
#include "tessom/model/description.h"
#include "tessom/model/prototype_table.h"
#include "tessom/preprocess/shares.h"
#include "tessom/preprocess/square_matrix.h"
#include "tessom/table/subset.h"
#include "tessom/train/growing.h"
#include "tessom/train/relational.h"

namespace tessom {
namespace {

// In the data's own units.
Matrix<double> start_values(const FitOptions& options, const Preparation& preparation) {
  if (!options.start) return {};
  return std::visit([&](const auto& each) { return prototypes_in(each, preparation); },
                    *options.start);
}

// What a checkpoint must match. It leaves out the divisors and the centres, whose last digits
// depend on how the rows are divided.
std::string options_of_job(Map map, const Matrix<double>& start) {
  for (Feature& feature : map.preparation.features) feature.centre = feature.divisor = 1;
  map.preparation.named_labels.clear();
  for (Layer& layer : map.preparation.layers) layer.factor = 1;
  return description_of(map) + packed(start);
}

std::uint64_t fingerprint_of(Dataset& rows, const Map& map) {
  return rows.fingerprint(map.preparation) +
         (map.target ? scrambled(rows.fingerprint(map.target->preparation)) : 0);
}

Fit grow_map(Dataset& rows, Setup setup, const FitOptions& options) {
  const auto* const request = std::get_if<LatticeRequest>(&options.lattice);
  if (request == nullptr || options.start || request->size.size() > 1 ||
      request->kind.value_or(LatticeKind::square) != LatticeKind::square ||
      request->wrap.value_or(Wrap::none) != Wrap::none) {
    fail(
        "a growing map makes its own square lattice, so it takes no ⟦lattice⟧, ⟦wrap⟧ or starting "
        "file, and its ⟦size⟧ is one number: the most units");
  }
  const auto limit = request->size.empty() ? std::nullopt : std::optional(request->size[0]);
  Training training = with_growing_defaults(options.whole_training(), rows.schema().rows);
  const RowMetric metric = setup.preparation.row_metric(training.metric);
  if (metric.is_mixed()) fail("a growing map takes layers only if all of them are euclidean");
  training.metric = metric.metric;
  auto [lattice, prototypes] = grow(rows.samples(), training, options.progress, limit);
  return {{std::move(lattice), std::move(prototypes), std::move(setup.preparation), training}, {}};
}

Fit train_on_lattice(Dataset& rows, Setup setup, const std::optional<Target>& target,
                     const FitOptions& options, const Resources& resources) {
  std::vector<std::string> notes;
  const Geometry& geometry = *setup.geometry;
  Lattice lattice = chosen_lattice(options, rows, geometry.kind().most_default_units, notes);
  Training training = options.whole_training();
  if (target && target->has_shaped) training = with_target_defaults(training, lattice);
  training = geometry.with_defaults(training, lattice, rows.schema().rows, rows.counts().columns);
  if (training.rule == Rule::batch && (training.rate || training.order != Order::random)) {
    notes.emplace_back("⟦rate⟧ and ⟦order⟧ have no effect without ⟦rule=online⟧");
  }
  if (options.start) training.init = Init::file;
  Map map = {std::move(lattice), {}, std::move(setup.preparation), training, setup.geometry};
  map.target = target;

  const Matrix<double> given = start_values(options, map.preparation);
  std::optional<Points> start;
  if (options.start) start = geometry.points_at(given, map.preparation);
  Observer observer = {options.progress};
  Resumed resumed;
  if (!resources.checkpoint.empty()) {
    const Checkpoint checkpoint = {resources.checkpoint, fingerprint_of(rows, map),
                                   options_of_job(map, given)};
    resumed =
        unpacked<Resumed>(rows.from_leader(packed(rows.leads() ? checkpoint.read() : Resumed())));
    if (rows.leads()) checkpoint.watch(training.epochs.value(), observer);
  }
  if (resumed.epochs > 0) {
    notes.push_back(fmt::format("resumed from {}, after {} of {}", utf8_of(resources.checkpoint),
                                resumed.epochs, counted(training.epochs.value(), "epoch")));
    start = {std::move(resumed.prototypes)};
  }

  Trained trained = train_prototypes(rows, map, std::move(start), observer, resumed.epochs);
  map.adopt(std::move(trained.prototypes));
  if (training.refine == true) restore_shares(map.preparation, map.prototypes);
  notes.insert(notes.end(), trained.notes.begin(), trained.notes.end());
  return {.map = std::move(map), .notes = std::move(notes), .moved_rows = trained.moved_rows};
}

std::optional<Target> target_of(const Setup& setup, const FitOptions& options,
                                std::vector<std::string>& notes) {
  return setup.target ? std::optional(new_target(setup, options, notes)) : std::nullopt;
}

void add_target(Dataset& rows, const Selection& columns, Setup& setup,
                std::vector<std::string>& notes) {
  if (columns.target_type && columns.target.empty()) fail("⟦target-type⟧ needs ⟦target⟧");
  if (!columns.target.empty()) setup.target = rows.select_target(columns, notes);
}

// Only a trained map shows whether dissimilarities are Euclidean enough. Their square roots are
// more nearly so, and without refinement a prototype stays among the rows.
Fit train_on_dissimilarities(Dataset& rows, Setup setup, const std::optional<Target>& target,
                             FitOptions options, const Resources& resources) {
  Training& training = options.training;
  Fit fit = train_on_lattice(rows, setup, target, options, resources);
  const auto is_sound = [&] { return !has_negative_squares(fit.map.prototypes, training.threads); };
  if (is_sound()) return fit;
  const auto train_again = [&] {
    fit.map.prototypes = {};  // To make room.
    fit = train_on_lattice(rows, setup, target, options, resources);
  };
  setup.preparation = with_roots(std::move(setup.preparation), *rows.rows().dissimilarities);
  setup.geometry = relational_geometry(setup.preparation);
  rows.prepare({setup.preparation});
  train_again();
  std::string note =
      "the dissimilarities are far from Euclidean, so the map was trained on their square roots";
  if (!is_sound() && fit.map.training.refine == true && !training.refine &&
      training.quick != true) {
    training.refine = false;
    train_again();
    note += ", with ⟦refine=off⟧";
  }
  note += is_sound() ? "; its errors are in their own units"
                     : "; even so, many squared distances are negative, so the errors come out too "
                       "low and the map may be poor";
  fit.notes.push_back(std::move(note));
  return fit;
}

Fit train_or_grow(Dataset& rows, Setup setup, const std::optional<Target>& target,
                  const FitOptions& options, const Resources& resources) {
  if (setup.preparation.is_relational()) {
    return train_on_dissimilarities(rows, std::move(setup), target, options, resources);
  }
  const bool grows = options.training.rule == Rule::growing && setup.geometry->has_means();
  return grows ? grow_map(rows, std::move(setup), options)
               : train_on_lattice(rows, std::move(setup), target, options, resources);
}

// Part of the automatic scaling, which can be judged only once the rows are prepared.
void weigh_features(Dataset& rows, const FitOptions& options, double map_bytes,
                    const std::optional<Target>& target, Preparation& preparation,
                    std::vector<std::string>& notes) {
  const bool is_ours = preparation.scaling == Scaling::automatic &&
                       !facts_of(options.whole_training().metric).has_origin &&
                       preparation.layers.empty() && options.columns.column_weights.empty() &&
                       !options.start && !preparation.fields;
  if (!is_ours) return;
  if (target && target->has_shaped) {
    rows.prepare({preparation, map_bytes, scaled_target(rows, preparation, target->preparation)});
    weigh_by_relevance(rows, preparation);
    return rows.prepare({preparation, map_bytes});
  }
  const std::vector<std::string> names =
      weigh_by_modes(rows, preparation, options.training.threads);
  if (names.empty()) return;
  rows.prepare({preparation, map_bytes});
  notes.push_back("gave more weight to " + abridged(names) +
                  ", whose values fall into groups that the other columns would hide; "
                  "⟦scale=standard⟧ weighs all alike");
}

}  // namespace

Setup set_up(Dataset& rows, const FitOptions& options, std::vector<std::string>& notes) {
  const GeometryKind& kind = options.geometry();
  if (rows.schema().is_sparse()) {
    require_tallies(options, "take sparse rows");
    if (options.columns.layers.size() > 1) fail("sparse rows take no ⟦layer⟧");
  }
  if (!options.columns.layers.empty() && !kind.takes_layers) {
    fail("{} takes no ⟦layer⟧", kind.map_noun);
  }
  Setup setup = kind.set_up(rows,
                            {options.columns, options.whole_training().metric, options.regions,
                             options.start.has_value(), options.training.threads},
                            notes);
  add_target(rows, options.columns, setup, notes);
  return setup;
}

double map_bytes(const Table& schema, const FitOptions& options, std::size_t dimensions) {
  const std::size_t asked = options.training.rule == Rule::growing ? 0 : options.units_asked_for();
  return training_bytes(
      asked > 0 ? asked : default_units(options, schema.rows, vector_kind.most_default_units),
      dimensions,
      std::ranges::any_of(schema.columns, [](auto& column) { return column.missing > 0; }));
}

Fit train_map(Dataset& rows, const FitOptions& options, const Resources& resources) {
  check(options.training);
  std::vector<std::string> notes;
  std::optional<CategoryMethod> method;
  if (options.method && !rows.schema().is_sparse()) method.emplace(options);
  Setup setup = method ? method->set_up(rows.schema(), notes) : set_up(rows, options, notes);
  if (method) add_target(rows, options.columns, setup, notes);
  const std::optional<Target> target = target_of(setup, options, notes);

  const double bytes = map_bytes(rows.schema(), options, setup.preparation.dimensions());
  if (!rows.is_held()) require_room(bytes, resources.memory_or_default());
  rows.prepare({setup.preparation, bytes});
  weigh_features(rows, options, bytes, target, setup.preparation, notes);
  if (rows.is_held()) setup.geometry->complete(rows.schema(), rows.rows());
  if (rows.counts().is_streamed) {
    notes.emplace_back("the rows do not fit in ⟦memory⟧, so they were streamed from $TMPDIR");
  }

  const Stopwatch stopwatch;
  Fit fit = method ? method->train(rows, std::move(setup.preparation))
                   : train_or_grow(rows, std::move(setup), target, options, resources);
  fit.train_seconds = stopwatch.seconds();
  fit.notes.insert(fit.notes.begin(), notes.begin(), notes.end());
  if (method) {
    rows.prepare({fit.map.preparation, bytes});
  }  // KACM places rows by what it has counted.
  fit.map.target = target;
  learn_predictions(rows, fit.map, options.training.threads);
  return fit;
}

Map train_map(const Table& table, const FitOptions& options) {
  return train_map(*held_dataset(table, options.training.threads), options).map;
}

Setup set_up_to_train(Dataset& rows, const FitOptions& options) {
  std::vector<std::string> notes;
  Setup setup = set_up(rows, options, notes);
  rows.prepare({setup.preparation});
  weigh_features(rows, options, 0, target_of(setup, options, notes), setup.preparation, notes);
  return setup;
}

Map train_map(Dataset& rows, const Setup& setup, const FitOptions& options) {
  rows.prepare({setup.preparation});
  setup.geometry->complete(rows.schema(), rows.rows());
  std::vector<std::string> notes;
  const std::optional<Target> target = target_of(setup, options, notes);
  Map map = train_or_grow(rows, setup, target, options, {}).map;
  map.target = target;
  learn_predictions(rows, map, options.training.threads);
  return map;
}

Table training_part(const Table& table, const std::vector<std::size_t>& rows,
                    const FitOptions& options) {
  return options.is_precomputed ? square_subset(table, rows) : subset(table, rows);
}

Fit fit_dataset(Dataset& rows, const FitOptions& options, const Resources& resources) {
  Fit fit = train_map(rows, options, resources);
  finish(rows, options, resources, fit);
  if (!fit.map.target || !options.holds_out) return fit;
  if (rows.schema().numbers && !rows.counts().is_streamed) {  // Then the cells are all here.
    hold_out(rows.schema(), options, fit);
  } else {
    fit.notes.emplace_back(
        "no rows are held out where they are streamed or shared out; score the map on other rows "
        "to learn how well it predicts");
  }
  return fit;
}

}  // namespace tessom
