#include "tessom/geometry/relational.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/dissimilarity_rows.h"
#include "tessom/preprocess/square_matrix.h"
#include "tessom/search/matrix_product.h"
#include "tessom/train/relational.h"

namespace tessom {
namespace {

constexpr std::size_t relational_block = 48;

// In the dissimilarities' own units, even in a map of their roots. A negative square counts as 0.
double length_of_square(double square, const Ordination& ordination) {
  const double kept = std::max(square, 0.0);
  return ordination.unit * (ordination.takes_roots ? kept : std::sqrt(kept));
}

// From these rows to the training rows. They are a table's, or else are prototypes themselves.
Matrix<float> squares_to_training_rows(const Prepared& rows, std::size_t first, std::size_t last) {
  if (rows.dissimilarities) {
    auto squares = Matrix<float>::unfilled(last - first, rows.dissimilarities->columns.size());
    rows.dissimilarities->read_squares(first, last, squares.values());
    return squares;
  }
  auto squares = Matrix<float>::unfilled(last - first, rows.values.columns() / 2);
  for (std::size_t row = first; row < last; ++row) {
    const std::span<const float> means = mean_squares_of(rows.values.row(row));
    const float variance = dot(coefficients_of(rows.values.row(row)), means) / 2;
    std::ranges::transform(means, squares.row(row - first).begin(),
                           [variance](float mean) { return mean - variance; });
  }
  return squares;
}

// Calls `visit(row, squares)` with each row's squares to every unit, from several threads.
void for_squares_to_units(const Prototypes& prototypes, const Prepared& rows, std::size_t threads,
                          const std::function<void(std::size_t, std::span<const double>)>& visit) {
  if (rows.values.rows() == 0) return;
  const std::size_t units = prototypes.rows();
  const std::vector<double> variances = variances_of(prototypes, threads);
  Matrix<float> coefficients(prototypes.columns() / 2,
                             divide_up(units, product_width) * product_width);
  parallel_for(coefficients.rows(), 256, threads, [&](std::size_t first, std::size_t last) {
    for (Unit unit = 0; unit < units; ++unit) {
      for (std::size_t k = first; k < last; ++k) coefficients(k, unit) = prototypes(unit, k);
    }
  });
  const auto measure = [&](std::size_t first, std::size_t last) {
    const Matrix<float> means =
        product(squares_to_training_rows(rows, first, last), Transposed::no, coefficients, 1);
    std::vector<double> squares(units);
    for (std::size_t row = first; row < last; ++row) {
      for (Unit unit = 0; unit < units; ++unit) {
        squares[unit] = means(row - first, unit) - variances[unit];
      }
      visit(row, squares);
    }
  };
  parallel_for(rows.values.rows(), relational_block, threads, measure);
}

Matrix<double> lengths_to_units(const Prototypes& prototypes, const Prepared& rows,
                                const Ordination& ordination, std::size_t threads) {
  auto lengths = Matrix<double>::unfilled(rows.values.rows(), prototypes.rows());
  for_squares_to_units(prototypes, rows, threads, [&](std::size_t row, auto squares) {
    std::ranges::transform(squares, lengths.row(row).begin(),
                           [&](double square) { return length_of_square(square, ordination); });
  });
  return lengths;
}

class RelationalDistances final : public StraightDistances {
 public:
  RelationalDistances(const Prototypes& prototypes, const Prepared& rows,
                      const Ordination& ordination, std::size_t threads)
      : prototypes_(&prototypes),
        rows_(&rows),
        ordination_(&ordination),
        threads_(threads),
        to_units_(lengths_to_units(prototypes, rows, ordination, threads)) {}

  bool knows_pairs() const override {
    return std::ranges::count(rows_->dissimilarities->own_slots, DissimilarityRows::no_slot) == 0;
  }

  double to_unit(std::size_t row, Unit unit) const override { return to_units_(row, unit); }

  double between(Unit a, Unit b) const override {
    return length_of_square(square_between(prototypes_->row(a), prototypes_->row(b)), *ordination_);
  }

  std::vector<double> to_mean(std::span<const std::size_t> rows) const override {
    const Samples samples = rows_->samples();
    const double total = weight_of(samples, rows);
    const auto mean_of_terms = [&](const auto& term) {
      double sum = 0;
      for (std::size_t i = 0; i < rows.size(); ++i) sum += samples.weight(rows[i]) * term(i);
      return sum / total;
    };
    const DissimilarityColumns pairs = pairs_among(rows);
    std::vector<double> means(rows.size());
    parallel_for(rows.size(), relational_block, threads_, [&](std::size_t first, std::size_t last) {
      const Matrix<double> block = pairs.block(first, last);
      for (std::size_t i = 0; i < block.rows(); ++i) {
        means[first + i] = mean_of_terms([&](std::size_t k) {
          const double value = block(i, k) / ordination_->unit;
          return ordination_->takes_roots ? value : value * value;
        });
      }
    });
    const double variance = mean_of_terms([&](std::size_t i) { return means[i]; }) / 2;
    for (double& mean : means) mean = length_of_square(mean - variance, *ordination_);
    return means;
  }

  DistancesFrom among_rows(std::span<const std::size_t> rows) const override {
    return [pairs = pairs_among(rows)](std::span<const std::size_t> some) {
      return pairs.of_rows(some).block(0, some.size());
    };
  }

  DistancesFrom among_units() const override {
    return [this](std::span<const std::size_t> some) {
      auto lengths = Matrix<double>::unfilled(some.size(), prototypes_->rows());
      for (Unit unit = 0; unit < lengths.columns(); ++unit) {
        for (std::size_t i = 0; i < some.size(); ++i) {
          lengths(i, unit) = between(static_cast<Unit>(some[i]), unit);
        }
      }
      return lengths;
    };
  }

 private:
  DissimilarityColumns pairs_among(std::span<const std::size_t> rows) const {
    if (!knows_pairs()) fail("the dissimilarities among new rows are not known");
    const DissimilarityRows some = rows_->dissimilarities->at(rows);
    return some.columns.in_slots(some.own_slots);
  }

  const Prototypes* prototypes_;
  const Prepared* rows_;
  const Ordination* ordination_;
  std::size_t threads_;
  Matrix<double> to_units_;
};

class Relational final : public Geometry {
 public:
  explicit Relational(std::shared_ptr<const Ordination> ordination)
      : ordination_(std::move(ordination)) {}

  std::string_view name() const override { return precomputed_name; }
  const GeometryKind& kind() const override { return relational_kind; }

  Training with_defaults(const Training& training, const Lattice& lattice, std::size_t rows,
                         std::size_t /*columns*/) const override {
    if (training.rule.value_or(Rule::batch) != Rule::batch || training.steps) {
      fail("⟦metric=precomputed⟧ trains only by ⟦rule=batch⟧, which takes ⟦epochs⟧");
    }
    return tessom::with_defaults(training, lattice, rows, rows);
  }

  // Training supplies Dα.
  Points points_at(const Matrix<double>& values, const Preparation& preparation) const override {
    const Prototypes coefficients = from_data_units(values, preparation);
    Prototypes prototypes(values.rows(), 2 * values.columns());
    for (std::size_t unit = 0; unit < values.rows(); ++unit) {
      const double sum = std::reduce(values.row(unit).begin(), values.row(unit).end());
      if (std::abs(sum - 1) > 0.01) {
        fail(
            "a prototype of dissimilarities has a coefficient for each row, and they add up to 1, "
            "but those of the start's unit {} add up to {:.6g}",
            unit, sum);
      }
      std::ranges::transform(coefficients.row(unit), prototypes.row(unit).begin(),
                             [sum](float each) { return static_cast<float>(each / sum); });
    }
    return {std::move(prototypes)};
  }

  Trained train(Dataset& rows, const Lattice& lattice, const Training& training,
                std::optional<Points> start, const Observer& observer,
                std::size_t /*first_epoch*/) const override {
    std::optional<Prototypes> first =
        start ? std::optional(std::move(start->values)) : std::nullopt;
    const Training chosen = with_defaults(training, lattice, rows.schema().rows, 0);
    return {{train_relational(rows, *ordination_, lattice, chosen, std::move(first), observer)}};
  }

  Placement place(PointsView prototypes, const Prepared& rows, bool with_runners_up,
                  std::size_t threads) const override {
    const std::size_t count = rows.values.rows();
    Placement placement = {std::vector<Unit>(count),
                           std::vector<Unit>(with_runners_up ? count : 0, no_unit),
                           std::vector<double>(count),
                           rows.weights,
                           {}};
    for_squares_to_units(prototypes.values, rows, threads, [&](std::size_t row, auto squares) {
      const auto winner = static_cast<Unit>(std::ranges::min_element(squares) - squares.begin());
      placement.winners[row] = winner;
      placement.distances[row] = length_of_square(squares[winner], *ordination_);
      for (Unit unit = 0; with_runners_up && unit < squares.size(); ++unit) {
        Unit& second = placement.runners_up[row];
        if (unit != winner && (second == no_unit || squares[unit] < squares[second])) second = unit;
      }
    });
    return placement;
  }

  Matrix<double> distances(PointsView prototypes, const Prepared& rows,
                           std::size_t threads) const override {
    return lengths_to_units(prototypes.values, rows, *ordination_, threads);
  }

  // A negative square stays so, since the law of cosines still holds for it.
  std::vector<double> squares_to(PointsView prototypes, const Prepared& rows, std::size_t first,
                                 UnitLists units, std::size_t threads) const override {
    const std::vector<double> variances = variances_of(prototypes.values, threads);
    std::vector<std::size_t> starts = {0};
    for (const std::span<const Unit> list : units) starts.push_back(starts.back() + list.size());
    std::vector<double> found(starts.back());
    parallel_for(units.size(), relational_block, threads, [&](std::size_t from, std::size_t to) {
      const Matrix<float> squares = squares_to_training_rows(rows, first + from, first + to);
      for (std::size_t i = from; i < to; ++i) {
        std::ranges::transform(units[i], found.data() + starts[i], [&](Unit unit) {
          const float mean =
              dot(squares.row(i - from), coefficients_of(prototypes.values.row(unit)));
          const double square = mean - variances[unit];
          const double factor = ordination_->unit * ordination_->unit;
          return factor * square * (ordination_->takes_roots ? std::abs(square) : 1);
        });
      }
    });
    return found;
  }

  std::vector<double> between(PointsView prototypes,
                              const std::vector<Link>& pairs) const override {
    std::vector<double> lengths(pairs.size());
    std::ranges::transform(pairs, lengths.begin(), [&](const Link& pair) {
      const Prototypes& all = prototypes.values;
      return length_of_square(square_between(all.row(pair[0]), all.row(pair[1])), *ordination_);
    });
    return lengths;
  }

  std::unique_ptr<StraightDistances> straight(PointsView prototypes, const Prepared& rows,
                                              std::size_t threads) const override {
    return std::make_unique<RelationalDistances>(prototypes.values, rows, *ordination_, threads);
  }

  Cloud cloud(PointsView prototypes, const Prepared& rows, std::span<const std::size_t> chosen,
              std::size_t /*threads*/) const override {
    Matrix<float> points(prototypes.values.rows(), ordination_->axes.rows());
    for (Unit unit = 0; unit < points.rows(); ++unit) {
      ordination_->find_coordinates(mean_squares_of(prototypes.values.row(unit)), points.row(unit));
    }
    return {rows_at(rows.values, chosen), std::move(points)};
  }

  std::size_t cloud_columns(std::size_t /*columns*/) const override {
    return ordination_->axes.rows();
  }

  void make_euclidean(std::span<double> /*point*/) const override {}

  void save(PointsView /*prototypes*/, Json& description) const override {
    description["training"]["metric"] = precomputed_name;
    description["preparation"]["ordination"] = json_of(*ordination_);
  }

 private:
  std::shared_ptr<const Ordination> ordination_;
};

Setup set_up_relational(Dataset& rows, const GeometryOptions& options,
                        std::vector<std::string>& /*notes*/) {
  Preparation preparation = square_preparation(rows.schema(), options.selection, options.threads);
  auto geometry = relational_geometry(preparation);
  return {std::move(preparation), std::move(geometry)};
}

}  // namespace

const GeometryKind relational_kind = {.set_up = set_up_relational,
                                      .noun = "⟦metric=precomputed⟧",
                                      .map_noun = "a map of dissimilarities",
                                      .has_means = false,
                                      .takes_any_scaling = false,
                                      .most_default_units = 4096};

std::shared_ptr<const Geometry> relational_geometry(const Preparation& preparation) {
  return std::make_shared<Relational>(preparation.ordination);
}

}  // namespace tessom
