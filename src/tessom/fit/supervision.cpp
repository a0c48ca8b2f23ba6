#include "tessom/fit/supervision.h"

#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/dataset/footprint.h"
#include "tessom/geometry/layers.h"
#include "tessom/model/placement.h"
#include "tessom/preprocess/target_totals.h"
#include "tessom/search/layers.h"

namespace tessom {
namespace {

// The target's share of a squared distance, against 1 for the features. A number is noisier than a
// class, so it gets less.
double target_share(TargetType type) {
  return type == TargetType::classes ? 1 : 0.5;
}

double training_bytes_of(const Dataset& rows, const Map& map, std::size_t columns) {
  return training_bytes(map.lattice.units(), columns, rows.counts().has_missing);
}

// Prepares the rows with their target, and returns their metric. Nothing if either never varies.
std::optional<RowMetric> join_target(Dataset& rows, const Map& map, const Target& target) {
  const RowMetric metric = map.row_metric();
  const double variance = rows.spread(Metric::euclidean);
  const bool is_euclidean = metric.metric == Metric::euclidean && !metric.is_mixed();
  const double spread = is_euclidean ? variance : rows.spread(metric);

  Preparation scaled = scaled_target(rows, map.preparation, target.preparation);
  rows.prepare({scaled});
  const double own_variance = rows.spread(Metric::euclidean);
  if (!(variance > 0 && spread > 0 && own_variance > 0)) return std::nullopt;
  const double share = target_share(target.type());
  stretch(scaled.features, own_variance, share * variance);

  const std::size_t columns = map.preparation.dimensions();
  std::vector<LayerMetric> layers = metric.layers;
  if (layers.empty()) layers.push_back({columns, metric.metric});
  layers.push_back({scaled.dimensions(), Metric::euclidean, share, spread / variance});
  rows.prepare(
      {map.preparation, training_bytes_of(rows, map, columns + scaled.dimensions()), scaled});
  return RowMetric(Metric::euclidean, std::move(layers));
}

}  // namespace

Target new_target(const Setup& setup, const FitOptions& options, std::vector<std::string>& notes) {
  Target target = {setup.target.value()};
  target.smoothing =
      options.target_smoothing.value_or(target.type() == TargetType::classes ? 0.4 : 0.8);
  if (!(target.smoothing >= 0 && target.smoothing <= 1e6)) {
    fail("⟦smoothing⟧ cannot be {}; it must be from 0 to 1e6", target.smoothing);
  }
  std::string other;
  if (target.preparation.features.size() > most_categories) other = "a map of so many classes";
  if (options.training.rule == Rule::growing) other = "a growing map";
  if (setup.preparation.is_sparse()) other = "a map of sparse rows";
  if (options.method) other = "a map by a ⟦method⟧";
  if (!options.geometry().takes_layers) other = options.geometry().map_noun;
  target.has_shaped = other.empty();
  if (!target.has_shaped) {
    notes.push_back("the target cannot shape " + other +
                    ", so each unit only takes that of its rows");
  }
  return target;
}

Preparation scaled_target(Dataset& rows, const Preparation& features, Preparation target) {
  target.weights = features.weights;
  std::vector<std::string> unused;
  rows.learn_scaling({}, target, unused);
  return target;
}

Trained train_prototypes(Dataset& rows, const Map& map, std::optional<Points> start,
                         const Observer& observer, std::size_t first_epoch) {
  const auto train_by = [&](const Geometry& geometry, const Training& training) {
    return geometry.train(rows, map.lattice, training, std::move(start), observer, first_epoch);
  };
  if (!map.target || !map.target->has_shaped) return train_by(*map.geometry, map.training);

  const Recipe plain = {map.preparation, training_bytes_of(rows, map, rows.counts().columns)};
  const std::optional<RowMetric> metric = join_target(rows, map, *map.target);
  if (!metric) {
    rows.prepare(plain);
    return train_by(*map.geometry, map.training);
  }
  if (start) {
    const std::size_t lacking = rows.counts().columns - start->values.columns();
    start->values = side_by_side(start->values, Matrix<float>(start->values.rows(), lacking));
  }
  Training training = map.training;
  training.target = map.target->type();
  Trained trained = train_by(*vector_geometry(*metric), training);
  trained.prototypes = without_target(std::move(trained.prototypes), map);
  rows.prepare(plain);
  return trained;
}

Points without_target(Points prototypes, const Map& map) {
  if (!map.target || !map.target->has_shaped) return prototypes;
  std::vector<std::size_t> units(prototypes.values.rows());
  std::iota(units.begin(), units.end(), 0);
  return {columns_of(Samples(prototypes.values), units, 0, map.preparation.dimensions())};
}

void learn_predictions(Dataset& rows, Map& map, std::size_t threads) {
  if (!map.target) return;
  Target& target = *map.target;
  Matrix<double> totals(map.lattice.units(), target.preparation.features.size() + 1);
  if (rows.is_held()) {
    add_targets(rows.schema(), target.preparation,
                place(map, rows.rows(), {.runners_up = false, .threads = threads}), totals);
  } else {
    copy_totals(rows.sum(TargetsRequest{map.prototypes, map.row_metric(), target.preparation}),
                totals.values());
  }
  target.set_totals(std::move(totals), map.lattice, threads);
}

}  // namespace tessom
