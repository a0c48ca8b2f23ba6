#include "tessom/api/fit_more.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/core/tally.h"
#include "tessom/dataset/dataset.h"
#include "tessom/fit/finish.h"
#include "tessom/fit/flow.h"
#include "tessom/preprocess/shares.h"
#include "tessom/preprocess/target_totals.h"
#include "tessom/train/observer.h"
#include "tessom/train/refinement.h"
#include "tessom/train/smoothing.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

constexpr double fewest_further_epochs = 3;
constexpr double fewest_further_steps = 12;  // Of refinement, whose last steps are short.
constexpr double largest_shift_to_refine = 0.05;
constexpr std::size_t fewest_rows_per_unit_to_draw = 100;
constexpr std::size_t fewest_units_to_go_on = 5;

void require_plain_map(const Map& map) {
  if (map.preparation.is_relational()) {
    fail("a map of dissimilarities is trained on all its rows at once");
  }
  if (!map.geometry->has_means()) {
    fail("a map by {} is trained on all its rows at once", map.geometry->name());
  }
  if (map.categories) fail("a map by a ⟦method⟧ is trained on all its rows at once");
}

// Where a unit has no value for a column, its prototype's stands.
Digest digest_of_placed(const Map& map, const Prepared& rows, const Placement& placement,
                        std::size_t threads) {
  const std::size_t columns = map.prototypes.columns();
  const auto samples = rows.sparse ? std::nullopt : std::optional(rows.samples());
  Tally tally(map.lattice.units(), columns, samples && samples->has_missing());
  if (samples) tally.count(*samples, placement.winners, threads);
  if (rows.sparse) {
    SparseTally(*rows.sparse, rows.weights, placement.winners, map.lattice.units(), threads)
        .write_to(tally);
  }
  Digest digest = {map.prototypes, placement.hits(map.lattice.units())};
  for (std::size_t unit = 0; unit < map.lattice.units(); ++unit) {
    for (std::size_t k = 0; k < columns; ++k) {
      const double weight = tally.weight(unit, k);
      if (weight > 0) digest.means(unit, k) = static_cast<float>(tally.sum(unit, k) / weight);
    }
  }
  return digest;
}

Prepared after_digest(const Digest& digest, const Prepared& rows) {
  Prepared all = joined_rows({{digest.means, digest.weights, {}}, rows});
  all.weights.resize(all.values.rows(), 1);
  return all;
}

Training batch_training(const Map& map, std::size_t rows, std::size_t threads) {
  Training training = map.training;
  if (training.rule != Rule::batch) training.epochs.reset();
  training.rule = Rule::batch;
  training.steps.reset();
  training.spread.reset();
  training.threads = threads;
  training.layers = map.row_metric().layers;
  return with_defaults(training, map.lattice, rows);
}

// What the new rows change: their share of all the weight, and how far they shift its spread over
// the units, as a total variation distance.
struct Change {
  double extent = 0;
  double shift = 0;
};

Change change_by(const Map& map, const Digest& earlier, const Prepared& rows, std::size_t threads) {
  const std::vector<double> hits =
      place(map, rows, {.runners_up = false, .threads = threads}).hits(map.lattice.units());
  const double before = std::reduce(earlier.weights.begin(), earlier.weights.end());
  const double added = std::reduce(hits.begin(), hits.end());
  if (added == 0) return {};
  Change change = {added / (before + added)};
  for (std::size_t unit = 0; unit < hits.size(); ++unit) {
    change.shift +=
        change.extent * std::abs(hits[unit] / added - earlier.weights[unit] / before) / 2;
  }
  return change;
}

struct Further {
  Prototypes prototypes;
  bool is_refined = false;  // Then the rows' pulls balance at the prototypes, which stand for them.
};

// The greater the new rows' share of all the weight, the more of the schedule is run again: a map
// unfolds afresh for a flood of rows, and only settles for a trickle.
Further train_further(const Map& map, const Digest& earlier, const Prepared& fresh,
                      const Prepared& all, const FitOptions& options) {
  const std::size_t units = map.lattice.units();
  Training training = batch_training(map, all.values.rows(), options.training.threads);
  const std::unique_ptr<Dataset> held = held_dataset(all, training.threads);
  Dataset& rows = *held;
  // A map of a few rows is flat or all in one place, which the batch rule would never undo.
  const auto empty = static_cast<std::size_t>(std::ranges::count(earlier.weights, 0));
  if (units - empty < std::min(units, fewest_units_to_go_on)) {
    training.init = Init::pca;
    return {train(rows, map.lattice, training, {}, {options.progress})};
  }
  const auto [extent, shift] = change_by(map, earlier, fresh, training.threads);
  const std::size_t epochs = training.epochs.value();
  const std::size_t steps = training.refine.value() ? epochs - ordering_epochs(epochs) : 0;
  const auto share_of = [](std::size_t count, double share, double fewest) {
    return std::min(count, static_cast<std::size_t>(
                               std::max(std::ceil(share * static_cast<double>(count)), fewest)));
  };
  if (steps > 0 && shift <= largest_shift_to_refine) {
    // The map is in order for these rows too, and ordering it again would undo its refinement. Few
    // rows move it so little that a quick training would stop at once.
    if (fresh.values.rows() < fewest_rows_per_unit_to_draw * units) training.quick = false;
    const std::size_t first = epochs - share_of(steps, std::sqrt(extent), fewest_further_steps);
    return {train(rows, map.lattice, training, map.prototypes, {options.progress}, first), true};
  }
  if (training.refine.value()) {
    // Twicing would hold the units where they are, and a digest has no topographic errors to mend.
    training.refine = training.quick = false;
    training.sigma.reset();
    training.epochs.reset();
    training = with_defaults(training, map.lattice, all.values.rows());
  }
  Schedule& sigma = training.sigma.value();
  sigma.start = std::lerp(sigma.end, sigma.start, extent);
  training.epochs = share_of(training.epochs.value(), extent, fewest_further_epochs);
  return {train(rows, map.lattice, training, map.prototypes, {options.progress})};
}

template <class Value>
std::vector<Value> from_row(const std::vector<Value>& values, std::size_t first) {
  return {values.begin() + static_cast<std::ptrdiff_t>(first), values.end()};
}

// Each unit's earlier targets go where its digest went.
void add_further_targets(const Table& table, const Placement& of_digest, const Placement& of_rows,
                         Map& map, std::size_t threads) {
  Target& target = map.target.value();
  Matrix<double> totals(target.totals.rows(), target.totals.columns());
  for (std::size_t unit = 0; unit < totals.rows(); ++unit) {
    if (of_digest.winners[unit] == no_unit) continue;
    const std::span<double> own = totals.row(of_digest.winners[unit]);
    std::ranges::transform(own, target.totals.row(unit), own.begin(), std::plus());
  }
  add_targets(table, target.preparation, of_rows, totals);
  target.set_totals(std::move(totals), map.lattice, threads);
  target.held_out.reset();
}

}  // namespace

Digest digest_of(const Map& map, const Table& table, std::size_t threads) {
  require_plain_map(map);
  const PlacedRows placed =
      prepare_and_place(map, table, {.runners_up = false, .threads = threads});
  return digest_of_placed(map, placed.rows, placed.placement, threads);
}

// A prototype is a smoothed mean, and smoothing it again would shrink the map. So the means are
// those that smooth to the prototypes, by a few rounds of Van Cittert's iteration.
Digest digest_of(const Map& map, std::vector<double> hits, std::size_t threads) {
  constexpr int rounds = 8;
  constexpr double kernel_depth = 21;
  const std::size_t units = map.lattice.units();
  const std::size_t columns = map.prototypes.columns();
  if (hits.size() != units) fail("the hits are of another map");
  // The pulls of a refined map's rows balance at its prototypes, so those stand for the rows.
  if (map.training.refine == true) return {map.prototypes, std::move(hits)};
  const Schedule sigma = batch_training(map, units, threads).sigma.value();
  const Neighbourhood last(map.training.kernel, sigma.residual.value_or(sigma.end), kernel_depth);
  Smoothing smoothing(map.lattice, threads);
  Digest digest = {map.prototypes, std::move(hits)};
  Matrix<double> totals(units, columns + 1);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t unit = 0; unit < units; ++unit) {
      const double weight = totals(unit, columns) = digest.weights[unit];
      for (std::size_t k = 0; k < columns; ++k) totals(unit, k) = weight * digest.means(unit, k);
    }
    smoothing.apply(last, totals);
    for (std::size_t unit = 0; unit < units; ++unit) {
      for (std::size_t k = 0; k < columns && digest.weights[unit] > 0; ++k) {
        const double smoothed = totals(unit, k) / totals(unit, columns);
        digest.means(unit, k) += static_cast<float>(map.prototypes(unit, k) - smoothed);
      }
    }
  }
  return digest;
}

FitMore fit_more(const Map& map, const Digest& earlier, const Table& table,
                 const FitOptions& options) {
  require_plain_map(map);
  const std::size_t units = map.lattice.units();
  if (earlier.weights.size() != units || earlier.means.rows() != units ||
      earlier.means.columns() != map.prototypes.columns()) {
    fail("the digest is of another map");
  }
  const std::size_t threads = options.training.threads;
  Preparation preparation = map.preparation;
  if (options.columns.weights) preparation.weights = options.columns.weights;
  const Prepared rows = prepare(table, preparation, threads);
  const Prepared all = after_digest(earlier, rows);

  const Stopwatch stopwatch;
  Fit fit = {map, rows.notes};
  Further further = train_further(map, earlier, rows, all, options);
  fit.map.prototypes = std::move(further.prototypes);
  if (map.training.refine == true) restore_shares(map.preparation, fit.map.prototypes);
  fit.map.training.init = Init::file;
  fit.train_seconds = stopwatch.seconds();

  Placement placement = place(fit.map, all, {.threads = threads});
  fit.winners = from_row(placement.winners, units);
  const Placement of_rows = {fit.winners,
                             from_row(placement.runners_up, units),
                             from_row(placement.distances, units),
                             rows.weights,
                             {}};
  fit.errors = errors_of(map.lattice, of_rows);
  if (map.target) add_further_targets(table, placement, of_rows, fit.map, threads);
  // A mean lies nearer to its winner than its rows did.
  if (map.usual) std::fill_n(placement.distances.begin(), units, map.usual->distance);
  const double earlier_weight = std::reduce(earlier.weights.begin(), earlier.weights.end());
  fit.hits = placement.hits(units);
  const double weight = std::reduce(fit.hits.begin(), fit.hits.end());
  // Each mean stands for many rows.
  const ClusterOptions clusters =
      options.clustering().for_sample(placement.counted_rows(), static_cast<std::size_t>(weight));
  for (const auto& notes :
       {placement.notes, finish_map(fit.map, all, placement, fit.hits, clusters)}) {
    fit.notes.insert(fit.notes.end(), notes.begin(), notes.end());
  }
  if (map.usual) {
    // That distance counts the earlier rows only once, so they get their weight here.
    double& typical = fit.map.usual.value().distance;
    typical *= std::pow(map.usual->distance / typical, earlier_weight / weight);
  }
  Digest digest = further.is_refined ? Digest{fit.map.prototypes, fit.hits}
                                     : digest_of_placed(fit.map, all, placement, threads);
  return {std::move(fit), std::move(digest)};
}

}  // namespace tessom
