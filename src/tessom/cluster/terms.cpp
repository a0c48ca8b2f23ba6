#include "tessom/cluster/terms.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/sparse_statistics.h"
#include "tessom/model/imputation.h"
#include "tessom/preprocess/sparse_preparation.h"

namespace tessom {
namespace {

constexpr std::size_t typical_sparse_rows = 4;
constexpr std::size_t narrowed_columns = 200;

// The items with the greatest scores, the greatest first.
std::vector<std::size_t> highest(std::vector<std::pair<double, std::size_t>> scored,
                                 std::size_t most) {
  std::vector<std::size_t> items(std::min(most, scored.size()));
  std::ranges::partial_sort(scored, scored.begin() + std::ssize(items), {},
                            [](auto& each) { return std::pair(-each.first, each.second); });
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = scored[i].second;
  return items;
}

struct TermTotals {
  explicit TermTotals(std::size_t columns) : sums(columns), holders(columns) {}

  void add(const Prepared& rows, std::span<const std::size_t> members) {
    for (const std::size_t member : members) {
      const SparseRow& row = rows.sparse.value().row(member);
      weight += rows.weight(member);
      for (const Nonzero& each : row.nonzeros()) {
        sums[each.column] += rows.weight(member) * row.value_of(each);
        holders[each.column] += rows.weight(member);
      }
    }
  }

  std::vector<double> sums;
  std::vector<double> holders;  // The weight of the rows that have each term.
  double weight = 0;
};

// Those that point most nearly the way in which the cluster differs from the other rows.
std::vector<std::size_t> rows_along(const SparseRows& rows, std::span<const std::size_t> members,
                                    std::span<const float> leads) {
  std::vector<std::pair<double, std::size_t>> scored;
  for (const std::size_t member : members) {
    const SparseRow& row = rows.row(member);
    scored.emplace_back(row.size > 0 ? row.dot(leads) / std::sqrt(row.squared_length()) : 0,
                        member);
  }
  return highest(std::move(scored), typical_sparse_rows);
}

void describe_by_terms(const Map& map, const Prepared& rows, std::span<const Unit> winners,
                       std::size_t most, std::vector<ClusterProfile>& profiles) {
  std::vector<std::vector<std::size_t>> members(cluster_count(map.clusters));
  for (const std::size_t row : rows.counted_rows()) {
    members[map.clusters[winners[row]]].push_back(row);
  }
  const std::size_t columns = map.prototypes.columns();
  TermTotals all(columns);
  for (const std::vector<std::size_t>& own : members) all.add(rows, own);
  for (std::size_t cluster = 0; cluster < profiles.size(); ++cluster) {
    if (members[cluster].empty()) continue;
    TermTotals own(columns);
    own.add(rows, members[cluster]);
    const double per_other = all.weight > own.weight ? 1 / (all.weight - own.weight) : 0;
    std::vector<float> leads(columns);
    std::vector<std::pair<double, std::size_t>> scored;
    for (std::size_t k = 0; k < columns; ++k) {
      leads[k] =
          static_cast<float>(own.sums[k] / own.weight - (all.sums[k] - own.sums[k]) * per_other);
      if (leads[k] > 0 && own.holders[k] > 0) scored.emplace_back(leads[k], k);
    }
    for (const std::size_t k : highest(std::move(scored), most)) {
      const Spread inside = {.mean = own.holders[k] / own.weight};
      const Spread outside = {.mean = std::max(all.holders[k] - own.holders[k], 0.0) * per_other};
      const double dominance = std::max(inside.mean - outside.mean, 1e-9);
      profiles[cluster].traits.push_back({k, dominance, true, inside, outside});
    }
    profiles[cluster].typical_rows = rows_along(rows.sparse.value(), members[cluster], leads);
  }
}

}  // namespace

std::vector<std::vector<std::string>> top_terms(const Map& map, const Table& table,
                                                std::span<const Unit> winners, std::size_t most) {
  if (!stays_sparse(table, map.preparation)) fail("top terms need sparse rows, on a map of such");
  if (map.clusters.empty()) fail("the map has no clusters to name the terms of");
  std::vector<ClusterProfile> profiles(cluster_count(map.clusters));
  describe_by_terms(map, prepare(map, table), winners, most, profiles);
  std::vector<std::vector<std::string>> names(profiles.size());
  for (std::size_t cluster = 0; cluster < names.size(); ++cluster) {
    for (const Trait& trait : profiles[cluster].traits) {
      names[cluster].push_back(map.preparation.features[trait.feature].name());
    }
  }
  return names;
}

void add_terms(const Map& map, const PlacedRows& placed, std::vector<ClusterProfile>& profiles) {
  describe_by_terms(map, placed.rows, placed.placement.winners, usual_top_terms, profiles);
}

std::vector<std::string> top_terms(const Preparation& preparation, const SparseRow& row,
                                   std::size_t most) {
  std::vector<std::pair<double, std::size_t>> scored;
  for (const auto [column, value] : row.nonzeros()) scored.emplace_back(std::abs(value), column);
  std::vector<std::string> names;
  for (const std::size_t k : highest(std::move(scored), most)) {
    names.push_back(preparation.features[k].name());
  }
  return names;
}

std::vector<std::string> terms_of_units(const Map& map) {
  const Samples prototypes(map.prototypes);
  const std::vector<double> mean = mean_of(prototypes, spread_rows(prototypes, prototypes.rows()));
  std::vector<std::string> terms;
  std::vector<double> leads(mean.size());
  for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
    std::ranges::transform(prototypes.row(unit), mean, leads.begin(), std::minus());
    const auto top = static_cast<std::size_t>(std::ranges::max_element(leads) - leads.begin());
    terms.push_back(map.preparation.features[top].name());
  }
  return terms;
}

SparseRows term_values(const Map& map, const Table& table, std::span<const std::size_t> features) {
  return columns_at(prepare(table, without_scaling(map.preparation)).sparse.value(), features);
}

Narrowed narrowed(const Map& map, const PlacedRows& placed, std::span<const std::size_t> rows) {
  const Prepared some = rows_at(placed.rows, rows);
  const std::vector<std::size_t> kept = most_varied_columns(some.sparse.value(), narrowed_columns);
  Narrowed narrow = {{map.lattice, Prototypes(map.lattice.units(), kept.size()), {}, map.training},
                     {{as_dense(columns_at(some.sparse.value(), kept)), some.weights, {}}, {}},
                     kept};
  narrow.map.clusters = map.clusters;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    narrow.map.preparation.features.push_back(map.preparation.features[kept[i]]);
    for (Unit unit = 0; unit < map.lattice.units(); ++unit) {
      narrow.map.prototypes(unit, i) = map.prototypes(unit, kept[i]);
    }
  }
  narrow.placed.placement.weights = some.weights;
  for (const std::size_t row : rows) {
    narrow.placed.placement.winners.push_back(placed.placement.winners[row]);
  }
  return narrow;
}

}  // namespace tessom
