#include "tessom/cluster/explanation.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "tessom/cluster/medians.h"
#include "tessom/cluster/row_sample.h"
#include "tessom/cluster/terms.h"
#include "tessom/core/parallel.h"
#include "tessom/core/sorting.h"
#include "tessom/model/imputation.h"
#include "tessom/model/typical_rows.h"
#include "tessom/preprocess/dissimilarity_rows.h"
#include "tessom/preprocess/sparse_preparation.h"
#include "tessom/search/metric.h"
#include "tessom/table/subset.h"

namespace tessom {
namespace {

constexpr std::size_t most_traits = 5;
constexpr std::size_t most_typical_rows = 4;
constexpr double least_dominance = 0.25;
constexpr double least_effect = 0.5;  // Cohen's medium effect.

// For rising rows. Counts are shares of the row, as the prototypes are.
Matrix<double> rows_in_data_units(const Map& map, const Table& table,
                                  std::span<const std::size_t> rows) {
  const bool are_roots = map.preparation.scaling == Scaling::hellinger;
  const Preparation plain =
      map.preparation.is_of_counts() ? map.preparation : without_scaling(map.preparation);
  const RawFeatures measures(table, plain);
  Matrix<double> values(rows.size(), measures.width());
  for (std::size_t i = 0; i < rows.size();) {
    const std::size_t first = rows[i];
    const Matrix<double> block =
        measures.block(first, std::min(measures.block_rows(), rows.back() + 1 - first));
    for (; i < rows.size() && rows[i] < first + block.rows(); ++i) {
      std::ranges::transform(block.row(rows[i] - first), values.row(i).begin(),
                             [&](double value) { return are_roots ? value * value : value; });
    }
  }
  return values;
}

struct ClusterValue {
  double value;
  double weight;
  Cluster cluster;
};

// For each cluster, from the sums of its ranks. `values` are in rising order.
std::vector<double> dominances(const std::vector<ClusterValue>& values, std::size_t count) {
  double total = 0;
  for (const ClusterValue& each : values) total += each.weight;
  std::vector<double> weights(count);
  std::vector<double> leads(count);
  double below = 0;
  for (auto first = values.begin(); first != values.end();) {
    const auto last = std::find_if(
        first, values.end(), [&](const ClusterValue& each) { return each.value > first->value; });
    double tied = 0;
    for (auto each = first; each != last; ++each) tied += each->weight / total;
    for (; first != last; ++first) {
      if (first->cluster >= count) continue;
      weights[first->cluster] += first->weight / total;
      leads[first->cluster] += first->weight / total * (2 * below + tied - 1);
    }
    below += tied;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const double pairs = weights[i] * (1 - weights[i]);
    leads[i] = pairs > 1e-9 ? leads[i] / pairs : 0;
  }
  return leads;
}

struct MeanGaps {
  std::vector<double> of_clusters;  // From the mean of the other rows.
  double variance = 0;
};

// On the scale that the map measures the feature on, and for shares of counts on that of their
// roots.
MeanGaps mean_gaps(std::vector<ClusterValue> values, const Feature& feature, bool is_count,
                   std::size_t count) {
  double total = 0;
  for (const ClusterValue& each : values) total += each.weight;
  double mean = 0;
  for (ClusterValue& each : values) {
    each.value =
        is_count ? std::sqrt(each.value) : feature.within_limits(feature.measure(each.value));
    each.weight /= total;
    mean += each.weight * each.value;
  }
  MeanGaps gaps = {std::vector<double>(count)};
  std::vector<double> weights(count);
  for (const auto& [value, weight, cluster] : values) {
    gaps.variance += weight * (value - mean) * (value - mean);
    if (cluster >= count) continue;
    gaps.of_clusters[cluster] += weight * (value - mean);
    weights[cluster] += weight;
  }
  for (std::size_t i = 0; i < count; ++i) {
    gaps.of_clusters[i] /= std::max(weights[i] * (1 - weights[i]), 1e-9);
  }
  return gaps;
}

// Counts have one unit, so all get their mean variance. Otherwise 0.21% against 0.24% would pass
// for a large difference.
void pool_variances(std::vector<MeanGaps>& gaps) {
  double mean = 0;
  for (const MeanGaps& each : gaps) mean += each.variance / static_cast<double>(gaps.size());
  for (MeanGaps& each : gaps) each.variance = mean;
}

bool are_yes_or_no(const std::vector<ClusterValue>& values) {
  return std::ranges::all_of(
      values, [](const ClusterValue& each) { return each.value == 0 || each.value == 1; });
}

Spread spread_of(const std::vector<ClusterValue>& values, Cluster cluster, bool inside) {
  std::vector<Weighed> own;
  double total = 0;
  for (const ClusterValue& each : values) {
    if ((each.cluster == cluster) != inside) continue;
    own.push_back({each.value, each.weight});
    total += each.weight;
  }
  Spread spread;
  for (const auto& [value, weight] : own) spread.mean += value * (weight / total);
  std::ranges::copy(weighted_quantiles(own, {0.05, 0.25, 0.5, 0.75, 0.95}),
                    spread.percentiles.begin());
  spread.percentiles[2] = middle_value(std::move(own));
  return spread;
}

class ClusterSample {
 public:
  ClusterSample(const Map& map, const Table& table, const PlacedRows& placed,
                std::span<const std::size_t> rows)
      : map_(&map),
        placed_(&placed),
        rows_(rows),
        values_(map.preparation.is_relational() ? Matrix<double>()
                                                : rows_in_data_units(map, table, rows)) {}

  std::vector<double> cluster_sizes(std::size_t count) const {
    std::vector<double> sizes(count);
    for (const std::size_t row : rows_) {
      if (cluster_of(row) < count) ++sizes[cluster_of(row)];
    }
    return sizes;
  }

  void add_traits(std::vector<ClusterProfile>& profiles, std::size_t threads) const {
    const std::size_t count = profiles.size();
    const std::vector<double> sizes = cluster_sizes(count);
    Matrix<double> found(values_.columns(), count);
    Matrix<double> known(values_.columns(), count);
    std::vector<MeanGaps> gaps(values_.columns(), {std::vector<double>(count)});
    const bool are_counts = map_->preparation.is_of_counts();
    parallel_for(values_.columns(), 16, threads, [&](std::size_t first, std::size_t last) {
      for (std::size_t k = first; k < last; ++k) {
        if (map_->preparation.features[k].is_constant) continue;
        const std::vector<ClusterValue> values = sorted(k);
        std::ranges::copy(dominances(values, count), found.row(k).begin());
        gaps[k] = mean_gaps(values, map_->preparation.features[k], are_counts, count);
        for (const ClusterValue& each : values) {
          if (each.cluster < count) ++known(k, each.cluster);
        }
      }
    });
    if (are_counts) pool_variances(gaps);
    std::vector<std::vector<std::pair<double, Trait>>> candidates(count);
    for (std::size_t k = 0; k < values_.columns(); ++k) {
      for (std::size_t i = 0; i < count; ++i) {
        // A feature that most of the cluster lacks says less about it.
        const double strength = std::abs(found(k, i)) * std::sqrt(known(k, i) / sizes[i]);
        const double effect = std::abs(gaps[k].of_clusters[i]) / std::sqrt(gaps[k].variance);
        if (!(strength >= least_dominance && effect >= least_effect)) continue;
        candidates[i].push_back({-strength * effect, {k, found(k, i)}});
      }
    }
    for (Cluster cluster = 0; cluster < profiles.size(); ++cluster) {
      std::ranges::stable_sort(candidates[cluster], {},
                               [](const auto& each) { return each.first; });
      for (const auto& each : candidates[cluster]) {
        add_trait(each.second, cluster, profiles[cluster]);
      }
    }
  }

  // Those nearest to the cluster's median. A missing value counts as a large difference.
  std::vector<std::size_t> typical_rows(Cluster cluster) const {
    std::vector<std::pair<double, std::size_t>> members;
    for (const std::size_t row : rows_) {
      if (cluster_of(row) == cluster) members.emplace_back(0, row);
    }
    const Matrix<float>& prepared = placed_->rows.values;
    for (std::size_t k = 0; k < prepared.columns(); ++k) {
      std::vector<Weighed> values;
      values.reserve(members.size());
      for (const auto& [sum, row] : members) values.push_back({prepared(row, k), weight(row)});
      const std::vector<double> marks = weighted_quantiles(std::move(values), {0.1, 0.5, 0.9});
      for (auto& [sum, row] : members) {
        const double off = prepared(row, k) - marks[1];
        const double charged = std::isnan(off) ? (marks[2] - marks[0]) / 2 : off;
        if (!std::isnan(charged)) sum += charged * charged;
      }
    }
    std::ranges::sort(members);
    std::vector<std::size_t> rows(std::min(members.size(), most_typical_rows));
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = members[i].second;
    return rows;
  }

 private:
  Cluster cluster_of(std::size_t row) const {
    return map_->clusters[placed_->placement.winners[row]];
  }
  double weight(std::size_t row) const { return placed_->placement.weight(row); }

  std::vector<ClusterValue> sorted(std::size_t feature) const {
    std::vector<ClusterValue> values;
    values.reserve(rows_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (std::isnan(values_(i, feature))) continue;
      values.push_back({values_(i, feature), weight(rows_[i]), cluster_of(rows_[i])});
    }
    sort_by_value(values);
    return values;
  }

  // Of a column's categories, one that the cluster has says all that those it lacks would.
  void add_trait(Trait trait, Cluster cluster, ClusterProfile& profile) const {
    const std::vector<Feature>& features = map_->preparation.features;
    const auto same =
        std::ranges::find(profile.traits, features[trait.feature].column,
                          [&](const Trait& each) { return features[each.feature].column; });
    const bool is_new = same == profile.traits.end();
    if (is_new ? profile.traits.size() == most_traits
               : same->dominance > 0 || trait.dominance < 0) {
      return;
    }
    const std::vector<ClusterValue> values = sorted(trait.feature);
    trait.is_yes_or_no = are_yes_or_no(values);
    trait.inside = spread_of(values, cluster, true);
    trait.outside = spread_of(values, cluster, false);
    (is_new ? profile.traits.emplace_back() : *same) = trait;
  }

  const Map* map_;
  const PlacedRows* placed_;
  std::span<const std::size_t> rows_;
  Matrix<double> values_;
};

UnusualRow explained_misfit(const Map& map, const Table& table, const PlacedRows& placed,
                            std::size_t row) {
  if (map.preparation.is_relational()) return {row, placed.placement.misfits[row]};
  const std::span<const float> values = placed.rows.values.row(row);
  const Matrix<double> measures = RawFeatures(table, map.preparation).block(row, 1);
  const RowMetric metric = map.row_metric();
  const Unit unit = std::ranges::min(map.usual.value().units, {}, [&](Unit each) {
    return distance(metric, values, map.prototypes.row(each));
  });
  UnusualRow unusual = {row, placed.placement.misfits[row]};
  double farthest = -1;
  for (std::size_t k = 0, dimension = 0; k < map.preparation.features.size(); ++k) {
    const Feature& feature = map.preparation.features[k];
    double off = feature.excess(measures(0, k));
    if (!feature.is_constant) {
      off += std::abs(values[dimension] - map.prototypes(unit, dimension));
      ++dimension;
    }
    if (!(off > farthest)) continue;
    farthest = off;
    unusual.feature = k;
  }
  Prototypes prototype(1, values.size());
  std::ranges::copy(map.prototypes.row(unit), prototype.values().begin());
  const Matrix<double> known = rows_in_data_units(map, table, std::array{row});
  const Matrix<double> expected = in_data_units(prototype, map.preparation);
  unusual.value = known(0, unusual.feature);
  unusual.expected = expected(0, unusual.feature);
  if (map.preparation.is_of_directions()) {
    unusual.expected *= length_ratio(known.row(0), expected.row(0));
  }
  return unusual;
}

// `values` are in rising order. Returns whether the feature is a share.
bool add_contrast(const Map& map, const std::vector<ClusterValue>& values, std::size_t feature,
                  Contrasts& contrasts) {
  const std::size_t count = contrasts.sizes.size();
  std::ranges::copy(dominances(values, count), contrasts.dominance.row(feature).begin());
  const bool by_mean = map.preparation.features[feature].category || are_yes_or_no(values);
  for (Cluster cluster = 0; cluster < count; ++cluster) {
    const Spread spread = spread_of(values, cluster, true);
    contrasts.typical(feature, cluster) =
        by_mean && !std::isnan(spread.median()) ? spread.mean : spread.median();
  }
  return by_mean || map.preparation.is_of_counts();
}

Matrix<double> presences(const SparseRows& rows) {
  Matrix<double> has(rows.rows(), rows.columns());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    for (const Nonzero& each : rows.row(row).nonzeros()) has(row, each.column) = 1;
  }
  return has;
}

UnusualRow explained_sparse_misfit(const Map& map, const PlacedRows& placed, std::size_t row) {
  const std::vector<float> values = placed.rows.dense_row(row);
  const Unit unit = std::ranges::min(map.usual.value().units, {}, [&](Unit each) {
    return distance(map.training.metric, values, map.prototypes.row(each));
  });
  Prototypes both = rows_at(map.prototypes, std::array{unit, unit});
  std::ranges::copy(values, both.row(0).begin());
  const auto off = [&](std::size_t k) { return std::abs(both(0, k) - both(1, k)); };
  std::size_t farthest = 0;
  for (std::size_t k = 0; k < values.size(); ++k) farthest = off(k) > off(farthest) ? k : farthest;
  const Matrix<double> shown = in_data_units(both, map.preparation);
  const double length = 1.0 / placed.rows.sparse.value().row(row).scale;
  return {row, placed.placement.misfits[row], farthest, length * shown(0, farthest),
          length * shown(1, farthest)};
}

// A cluster of dissimilarities is named for a training row, which comes first if it is among these.
void lead_with_namesakes(const Map& map, const PlacedRows& placed,
                         std::vector<ClusterProfile>& profiles) {
  const DissimilarityRows& matrix = *placed.rows.dissimilarities;
  const std::vector<std::size_t> namesakes = typical_rows_of_clusters(map, profiles.size());
  for (std::size_t cluster = 0; cluster < profiles.size(); ++cluster) {
    const auto found = std::ranges::find(matrix.own_slots, matrix.columns.slot(namesakes[cluster]));
    if (found == matrix.own_slots.end()) continue;
    const auto row = static_cast<std::size_t>(found - matrix.own_slots.begin());
    const Unit unit = placed.placement.winners[row];
    if (unit == no_unit || map.clusters[unit] != cluster) continue;
    std::vector<std::size_t>& rows = profiles[cluster].typical_rows;
    std::erase(rows, row);
    rows.insert(rows.begin(), row);
    rows.resize(std::min(rows.size(), most_typical_rows));
  }
}

}  // namespace

std::vector<ClusterProfile> cluster_profiles(const Map& map, const Table& table,
                                             const PlacedRows& placed,
                                             std::span<const std::size_t> sample, std::size_t count,
                                             std::size_t threads) {
  std::vector<ClusterProfile> profiles(count);
  if (count == 0) return profiles;
  double total = 0;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const Unit unit = placed.placement.winners[row];
    if (unit == no_unit) continue;
    total += placed.placement.weight(row);
    if (map.clusters[unit] >= count) continue;
    ++profiles[map.clusters[unit]].rows;
    profiles[map.clusters[unit]].share += placed.placement.weight(row);
  }
  for (ClusterProfile& profile : profiles) profile.share /= total;
  if (placed.rows.sparse) {
    add_terms(map, placed, profiles);
    return profiles;
  }
  const ClusterSample rows(map, table, placed, sample);
  rows.add_traits(profiles, threads);
  parallel_for(count, 1, threads, [&](std::size_t cluster, std::size_t /*last*/) {
    profiles[cluster].typical_rows = rows.typical_rows(static_cast<Cluster>(cluster));
  });
  if (placed.rows.dissimilarities && count > 0) lead_with_namesakes(map, placed, profiles);
  return profiles;
}

Contrasts cluster_contrasts(const Map& map, const Table* table, std::size_t count,
                            std::span<const std::size_t> compared, std::size_t threads) {
  const std::size_t features = map.preparation.features.size();
  Placement placement;
  if (table) {
    placement = place(map, *table, {.runners_up = false, .threads = threads, .distances = false});
  } else {
    for (Unit unit = 0; unit < map.lattice.units(); ++unit) placement.winners.push_back(unit);
  }
  const bool has_terms = table != nullptr && stays_sparse(*table, map.preparation);
  const std::vector<std::size_t> rows = sampled_rows(
      placement, table ? 4 * enough_rows(has_terms ? compared.size() : features) : SIZE_MAX);
  const Matrix<double> all = [&] {
    if (has_terms) return presences(term_values(map, subset(*table, rows), compared));
    return table ? rows_in_data_units(map, *table, rows) : in_data_units(map);
  }();
  Contrasts contrasts = {Matrix<double>(features, count), Matrix<double>(features, count),
                         std::vector<bool>(features), std::vector<std::size_t>(count),
                         rows.size() < placement.counted_rows()};
  for (const Unit unit : placement.winners) {
    if (unit != no_unit && map.clusters[unit] < count) ++contrasts.sizes[map.clusters[unit]];
  }
  for (std::size_t k = 0; k < compared.size(); ++k) {
    std::vector<ClusterValue> values;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double value = all(i, has_terms ? k : compared[k]);
      if (std::isnan(value)) continue;
      values.push_back(
          {value, placement.weight(rows[i]), map.clusters[placement.winners[rows[i]]]});
    }
    sort_by_value(values);
    contrasts.is_share[compared[k]] = add_contrast(map, values, compared[k], contrasts);
  }
  return contrasts;
}

std::vector<UnusualRow> unusual_rows(const Map& map, const Table& table, const PlacedRows& placed,
                                     std::size_t most) {
  const std::vector<double>& misfits = placed.placement.misfits;
  std::vector<std::size_t> worst;
  for (std::size_t row = 0; row < misfits.size(); ++row) {
    if (!(misfits[row] > (worst.size() < most ? 0 : misfits[worst.back()]))) continue;
    worst.insert(std::ranges::upper_bound(worst, misfits[row], std::greater<>(),
                                          [&](std::size_t each) { return misfits[each]; }),
                 row);
    worst.resize(std::min(worst.size(), most));
  }
  std::vector<UnusualRow> rows(worst.size());
  std::ranges::transform(worst, rows.begin(), [&](std::size_t row) {
    return placed.rows.sparse ? explained_sparse_misfit(map, placed, row)
                              : explained_misfit(map, table, placed, row);
  });
  return rows;
}

}  // namespace tessom
