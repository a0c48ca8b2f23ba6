#include "tessom/cluster/variance_shares.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "tessom/cluster/row_sample.h"
#include "tessom/cluster/terms.h"
#include "tessom/model/imputation.h"

namespace tessom {

double Variance::share() const {
  return total > 0 ? std::clamp(explained / total, 0.0, 1.0) : 0;
}

Variance& Variance::operator+=(const Variance& other) {
  total += other.total;
  explained += other.explained;
  return *this;
}

std::vector<Variance> variances_by_group(const Prepared& rows, std::span<const Cluster> groups) {
  const Samples samples = rows.samples();
  std::vector<Variance> variances(samples.columns());
  for (std::size_t k = 0; k < samples.columns(); ++k) {
    std::vector<Weighed> sums(std::size_t{std::ranges::max(groups)} + 1, {0, 0});
    Weighed all = {0, 0};
    for (std::size_t i = 0; i < samples.rows(); ++i) {
      if (std::isnan(rows.values(i, k))) continue;
      for (Weighed* const sum : {&sums[groups[i]], &all}) {
        sum->value += samples.weight(i) * rows.values(i, k);
        sum->weight += samples.weight(i);
      }
    }
    const auto square = [&](double value) { return std::pow(value - all.value / all.weight, 2); };
    for (std::size_t i = 0; i < samples.rows(); ++i) {
      if (std::isnan(rows.values(i, k))) continue;
      variances[k].total += samples.weight(i) * square(rows.values(i, k));
    }
    for (const auto& [sum, weight] : sums) {
      if (weight > 0) variances[k].explained += weight * square(sum / weight);
    }
  }
  return variances;
}

std::vector<std::size_t> columns_of_dimensions(const Preparation& preparation) {
  const std::vector<FeatureColumn> columns = feature_columns_of(preparation);
  std::vector<std::size_t> column_of;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t k = columns[column].first; k < columns[column].last; ++k) {
      if (!preparation.features[k].is_constant) column_of.push_back(column);
    }
  }
  return column_of;
}

std::vector<ShapingColumn> shaping_columns(const Map& map, const PlacedRows& placed,
                                           std::span<const std::size_t> rows) {
  if (placed.rows.sparse) {
    const Narrowed narrow = narrowed(map, placed, rows);
    std::vector<ShapingColumn> ranking =
        shaping_columns(narrow.map, narrow.placed, narrow.placed.rows.counted_rows());
    for (ShapingColumn& each : ranking) each.column = narrow.features[each.column];
    return ranking;
  }
  std::vector<Cluster> clusters;
  for (const std::size_t row : rows) {
    clusters.push_back(map.clusters.empty() ? 0 : map.clusters[placed.placement.winners[row]]);
  }
  const std::vector<Variance> between = variances_by_group(rows_at(placed.rows, rows), clusters);
  const std::vector<std::size_t> column_of = columns_of_dimensions(map.preparation);
  std::vector<Variance> by_clusters(column_of.back() + 1);
  for (std::size_t k = 0; k < between.size(); ++k) by_clusters[column_of[k]] += between[k];

  std::vector<double> unexplained(by_clusters.size());
  for (const std::size_t row : rows) {
    for (std::size_t k = 0; k < column_of.size(); ++k) {
      const double off =
          placed.rows.values(row, k) - map.prototypes(placed.placement.winners[row], k);
      if (!std::isnan(off)) unexplained[column_of[k]] += placed.placement.weight(row) * off * off;
    }
  }
  std::vector<ShapingColumn> ranking;
  for (std::size_t column = 0; column < by_clusters.size(); ++column) {
    const double total = by_clusters[column].total;
    if (total == 0) continue;
    const Variance by_map = {total, total - unexplained[column]};
    ranking.push_back({column, by_map.share(), by_clusters[column].share()});
  }
  std::ranges::stable_sort(ranking, std::greater<>(), &ShapingColumn::by_map);
  return ranking;
}

}  // namespace tessom
