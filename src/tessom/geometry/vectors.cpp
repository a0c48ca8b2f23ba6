// Vectors under a metric, or under one for each layer of their columns.

#include "tessom/core/sparse_statistics.h"
#include "tessom/core/text.h"
#include "tessom/geometry/geometry.h"
#include "tessom/geometry/layers.h"
#include "tessom/search/layers.h"
#include "tessom/search/sparse_search.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

class Vectors : public Geometry {
 public:
  explicit Vectors(RowMetric metric) : metric_(std::move(metric)) {}

  std::string_view name() const override {
    return metric_.layers.empty() ? name_of(metric_.metric) : "layers";
  }
  const GeometryKind& kind() const override { return vector_kind; }

  Training with_defaults(const Training& training, const Lattice& lattice, std::size_t rows,
                         std::size_t columns) const override {
    return tessom::with_defaults(training, lattice, rows, columns);
  }

  Points points_at(const Matrix<double>& values, const Preparation& preparation) const override {
    return {from_data_units(values, preparation)};
  }

  Trained train(Dataset& rows, const Lattice& lattice, const Training& training,
                std::optional<Points> start, const Observer& observer,
                std::size_t first_epoch) const override {
    std::optional<Prototypes> first =
        start ? std::optional(std::move(start->values)) : std::nullopt;
    Training own = training;
    own.layers = metric_.layers;
    return {{tessom::train(rows, lattice, own, std::move(first), observer, first_epoch)}};
  }

  Placement place(PointsView prototypes, const Prepared& rows, bool with_runners_up,
                  std::size_t threads) const override {
    return tessom::place(rows.samples(), prototypes.values, {metric_, threads}, with_runners_up);
  }

  std::optional<Placer> placer(PointsView prototypes, const Workload& workload, bool with_distances,
                               std::size_t threads) const override {
    return placer_for(prototypes.values, {metric_, threads}, workload, with_distances);
  }

  Matrix<double> distances(PointsView prototypes, const Prepared& rows,
                           std::size_t threads) const override {
    return LayerTable(prototypes.values, metric_).from(rows.samples(), threads);
  }

  std::vector<double> squares_to(PointsView prototypes, const Prepared& rows, std::size_t first,
                                 UnitLists units, std::size_t /*threads*/) const override {
    const Samples all = Samples::checked(rows.values.values(), rows.values.columns(), {}, true);
    std::vector<double> squares =
        distances_to(all.run(first, first + units.size()), prototypes.values, units, metric_);
    const MetricFacts facts = facts_of(metric_.metric);
    for (double& square : squares) square = facts.squared(square);
    return squares;
  }

  std::vector<double> between(PointsView prototypes,
                              const std::vector<Link>& pairs) const override {
    std::vector<double> lengths(pairs.size());
    std::ranges::transform(pairs, lengths.begin(), [&](const Link& pair) {
      return distance(metric_, prototypes.values.row(pair[0]), prototypes.values.row(pair[1]));
    });
    return lengths;
  }

  std::unique_ptr<StraightDistances> straight(PointsView prototypes, const Prepared& rows,
                                              std::size_t /*threads*/) const override {
    return dense_distances({metric_}, prototypes.values, rows);
  }

  void make_euclidean(std::span<double> point) const override {
    if (facts_of(metric_.metric).is_angle) scale_to_length_one(point);
  }

 protected:
  Metric metric() const { return metric_.metric; }

 private:
  RowMetric metric_;
};

// Its prototypes are dense all the same, and so may new rows be.
class SparseVectors final : public Vectors {
 public:
  explicit SparseVectors(Metric own) : Vectors(own) { require_sparse_metric(own); }

  Placement place(PointsView prototypes, const Prepared& rows, bool with_runners_up,
                  std::size_t threads) const override {
    if (!rows.sparse) return Vectors::place(prototypes, rows, with_runners_up, threads);
    Placement placement =
        SparseSearch(prototypes.values, {metric(), threads}).place(*rows.sparse, with_runners_up);
    placement.weights = rows.weights;
    return placement;
  }

  Matrix<double> distances(PointsView prototypes, const Prepared& rows,
                           std::size_t threads) const override {
    if (!rows.sparse) return Vectors::distances(prototypes, rows, threads);
    return SparseSearch(prototypes.values, {metric(), threads}).distances(*rows.sparse);
  }

  std::vector<double> squares_to(PointsView prototypes, const Prepared& rows, std::size_t first,
                                 UnitLists units, std::size_t threads) const override {
    if (!rows.sparse) return Vectors::squares_to(prototypes, rows, first, units, threads);
    std::vector<double> squares =
        SparseSearch(prototypes.values, {metric(), threads}).distances(*rows.sparse, first, units);
    const MetricFacts facts = facts_of(metric());
    for (double& square : squares) square = facts.squared(square);
    return squares;
  }

  std::unique_ptr<StraightDistances> straight(PointsView prototypes, const Prepared& rows,
                                              std::size_t threads) const override {
    if (!rows.sparse) return Vectors::straight(prototypes, rows, threads);
    return sparse_distances({metric(), threads}, prototypes.values, rows);
  }

  // Wide rows are cut to their principal components, as in latent semantic analysis. No value is
  // missing, so the prototypes are not needed.
  Cloud cloud(PointsView prototypes, const Prepared& rows, std::span<const std::size_t> chosen,
              std::size_t threads) const override {
    if (!rows.sparse) return Vectors::cloud(prototypes, rows, chosen, threads);
    const SparseRows some = rows_at(*rows.sparse, chosen);
    return {
        some.columns() <= widest_cloud ? as_dense(some) : principal_components(some, components),
        {}};
  }

  std::size_t cloud_columns(std::size_t columns) const override {
    return std::min(columns, widest_cloud);
  }

 private:
  static constexpr std::size_t widest_cloud = 200;
  static constexpr std::size_t components = 32;
};

Setup set_up_vectors(Dataset& rows, const GeometryOptions& options,
                     std::vector<std::string>& notes) {
  Preparation preparation = rows.select_columns(options.selection, notes);
  if (preparation.layers.empty()) {
    rows.learn_scaling({facts_of(options.metric), options.has_start}, preparation, notes);
  } else {
    learn_layers(rows, options, preparation, notes);
  }
  std::vector<std::string> constant;
  for (const Feature& feature : preparation.features) {
    if (feature.is_constant) constant.push_back(feature.name());
  }
  if (!constant.empty()) {
    notes.push_back("constant, so no part of distances: " + abridged(constant));
  }
  auto geometry = vector_geometry(options.metric, preparation);
  return {std::move(preparation), std::move(geometry)};
}

}  // namespace

std::shared_ptr<const Geometry> vector_geometry(RowMetric metric) {
  return std::make_shared<Vectors>(std::move(metric));
}

std::shared_ptr<const Geometry> vector_geometry(Metric metric, const Preparation& preparation) {
  if (preparation.is_sparse()) return std::make_shared<SparseVectors>(metric);
  return vector_geometry(preparation.row_metric(metric));
}

const GeometryKind vector_kind = {
    .set_up = set_up_vectors,
    .noun = "vectors",
    .map_noun = "a plain map",
    .has_means = true,
    .takes_any_scaling = true,
    // More would be slow to train and hard to read, so they are had only by asking.
    .most_default_units = 4096,
    .takes_layers = true};

}  // namespace tessom
