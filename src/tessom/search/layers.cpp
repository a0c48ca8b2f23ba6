#include "tessom/search/layers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/parallel.h"

namespace tessom {
namespace {

// Their distances to every unit stay in a cache.
constexpr std::size_t rows_in_layer_block = 32;

double known_share(std::span<const float> values) {
  return static_cast<double>(known_columns(values)) / static_cast<double>(values.size());
}

// A layer counts by the share of its columns that the row knows, and the rest make up for it.
double all_over_known(const RowMetric& metric, std::span<const float> row) {
  double all = 0;
  double known = 0;
  for (const LayerMetric& layer : metric.layers) {
    all += layer.share;
    known += layer.share * known_share(row.first(layer.columns));
    row = row.subspan(layer.columns);
  }
  return known > 0 ? all / known : missing_value;
}

RowList first_rows(std::size_t first, std::size_t last) {
  RowList rows(last - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

void add_squares(std::span<const double> distances, MetricFacts metric, double factor,
                 std::span<double> totals) {
  for (std::size_t i = 0; i < totals.size(); ++i) {
    totals[i] += factor * metric.squared(distances[i]);
  }
}

}  // namespace

bool RowMetric::is_mixed() const {
  return std::ranges::any_of(layers, [](const LayerMetric& layer) {
    return layer.metric != Metric::euclidean || layer.factor != 1;
  });
}

double distance(const RowMetric& metric, std::span<const float> row,
                std::span<const float> prototype) {
  if (metric.layers.empty()) return distance(metric.metric, row, prototype);
  double total = 0;
  for (std::size_t first = 0; const LayerMetric& layer : metric.layers) {
    const std::span<const float> values = row.subspan(first, layer.columns);
    const double own = distance(layer.metric, values, prototype.subspan(first, layer.columns));
    if (!std::isnan(own)) {
      total += layer.factor * known_share(values) * facts_of(layer.metric).squared(own);
    }
    first += layer.columns;
  }
  return std::sqrt(total * all_over_known(metric, row));
}

Matrix<float> columns_of(const Samples& samples, std::span<const std::size_t> rows,
                         std::size_t first, std::size_t columns) {
  auto part = Matrix<float>::unfilled(rows.size(), columns);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(samples.row(rows[i]).subspan(first, columns), part.row(i).begin());
  }
  return part;
}

LayerTable::LayerTable(const Prototypes& prototypes, RowMetric metric)
    : metric_(std::move(metric)), units_(prototypes.rows()) {
  if (metric_.layers.empty()) tables_.emplace_back(prototypes, metric_.metric);
  const Samples all = Samples::checked(prototypes.values(), prototypes.columns(), {}, false);
  for (std::size_t first = 0; const LayerMetric& layer : metric_.layers) {
    tables_.emplace_back(columns_of(all, first_rows(0, units_), first, layer.columns),
                         layer.metric);
    first += layer.columns;
  }
}

Matrix<double> LayerTable::squares(const Samples& samples,
                                   std::span<const std::size_t> rows) const {
  Matrix<double> totals(rows.size(), units_);
  for (std::size_t first = 0, at = 0; const LayerMetric& layer : metric_.layers) {
    const Matrix<float> part = columns_of(samples, rows, first, layer.columns);
    const bool has_missing = known_columns(part.values()) < part.values().size();
    const Matrix<double> own =
        tables_[at++].from(Samples::checked(part.values(), layer.columns, {}, has_missing), 1);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double factor = layer.factor * known_share(part.row(i));
      if (factor > 0) add_squares(own.row(i), facts_of(layer.metric), factor, totals.row(i));
    }
    first += layer.columns;
  }
  return totals;
}

Matrix<double> LayerTable::from(const Samples& samples, std::size_t threads) const {
  if (metric_.layers.empty()) return tables_[0].from(samples, threads);
  auto all = Matrix<double>::unfilled(samples.rows(), units_);
  parallel_for(all.rows(), rows_in_layer_block, threads, [&](std::size_t first, std::size_t last) {
    const Matrix<double> some = squares(samples, first_rows(first, last));
    for (std::size_t row = first; row < last; ++row) {
      const double factor = all_over_known(metric_, samples.row(row));
      std::ranges::transform(some.row(row - first), all.row(row).begin(),
                             [&](double square) { return std::sqrt(factor * square); });
    }
  });
  return all;
}

void LayerTable::search(const Samples& samples, const RowList& rows, std::span<Unit> winners,
                        std::span<Unit> runners_up) const {
  for (std::size_t first = 0; first < rows.size(); first += rows_in_layer_block) {
    const auto some =
        std::span(rows).subspan(first, std::min(rows_in_layer_block, rows.size() - first));
    const Matrix<double> found = squares(samples, some);
    for (std::size_t i = 0; i < some.size(); ++i) {
      std::pair best(HUGE_VAL, no_unit);
      std::pair second = best;
      for (Unit unit = 0; unit < units_; ++unit) {
        if (found(i, unit) >= second.first) continue;
        second = {found(i, unit), unit};
        if (second.first < best.first) std::swap(best, second);
      }
      winners[some[i]] = best.second;
      if (!runners_up.empty()) runners_up[some[i]] = second.second;
    }
  }
}

std::vector<double> distances_to(const Samples& samples, const Prototypes& prototypes,
                                 UnitLists units, const RowMetric& metric) {
  if (metric.layers.empty()) return distances_to(samples, prototypes, units, metric.metric);
  std::vector<double> distances;
  for (std::size_t row = 0; row < units.size(); ++row) {
    for (const Unit unit : units[row]) {
      distances.push_back(distance(metric, samples.row(row), prototypes.row(unit)));
    }
  }
  return distances;
}

void measure_races(const RowMetric& metric, const Samples& samples, const Prototypes& prototypes,
                   std::span<const Unit> fields, std::span<RivalRace> races) {
  if (!metric.is_mixed()) return measure_races(metric.metric, samples, prototypes, fields, races);
  for (std::size_t row = 0, next = 0; row < races.size(); ++row) {
    RivalRace& race = races[row];
    if (next == race.field_end) continue;
    race.to_runner_up = distance(metric, samples.row(row), prototypes.row(race.runner_up));
    for (race.rival = fields[next]; next < race.field_end; ++next) {
      const double found = distance(metric, samples.row(row), prototypes.row(fields[next]));
      if (found < race.to_rival) race.rival = fields[next];
      race.to_rival = std::min(race.to_rival, found);
    }
    race.apart = distance(metric, prototypes.row(race.rival), prototypes.row(race.runner_up));
  }
}

}  // namespace tessom
