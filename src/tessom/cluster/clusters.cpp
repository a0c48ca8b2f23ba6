#include "tessom/cluster/clusters.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "tessom/cluster/consensus.h"
#include "tessom/cluster/mending.h"
#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

using Stage = Hierarchy::Stage;

// The fewer the rows, the more is left to chance, and the less a draw costs.
constexpr std::size_t voting_draws(std::size_t rows) {
  return rows <= 1000 ? 21 : 9;
}
constexpr std::size_t most_voting_rows = 5000;
constexpr std::size_t most_voting_nodes = 1500;
constexpr std::size_t most_voting_values = 500'000;

// For each unit, the node whose prototype is nearest to its own. One that no path reaches gets 0.
std::vector<Unit> nodes_of_units(const Map& map, const UnitGraph& graph, std::size_t threads) {
  std::vector<Unit> node_of(map.lattice.units(), no_unit);
  for (Unit node = 0; node < graph.units.size(); ++node) node_of[graph.units[node]] = node;
  std::vector<Unit> others;
  for (Unit unit = 0; unit < node_of.size(); ++unit) {
    if (node_of[unit] == no_unit) others.push_back(unit);
  }
  if (others.empty()) return node_of;
  const Points nodes = map.points_of(graph.units);
  const std::vector<Unit> nearest =
      map.geometry->place({nodes.values, nodes.exact}, map.rows_of(others), false, threads).winners;
  for (std::size_t i = 0; i < others.size(); ++i) {
    node_of[others[i]] = nearest[i] == no_unit ? 0 : nearest[i];
  }
  return node_of;
}

void number_by_weight(const std::vector<double>& hits, std::vector<Cluster>& clusters) {
  std::vector<double> weights(cluster_count(clusters));
  for (std::size_t unit = 0; unit < hits.size(); ++unit) weights[clusters[unit]] += hits[unit];
  std::vector<Cluster> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](Cluster each) { return weights[each]; });
  std::vector<Cluster> numbers(order.size());
  for (Cluster rank = 0; rank < order.size(); ++rank) numbers[order[rank]] = rank;
  for (Cluster& cluster : clusters) cluster = numbers[cluster];
}

}  // namespace

std::vector<Draw> draws_of(const Map& map, const Prepared& rows, const Placement& placement,
                           std::size_t threads) {
  const std::size_t counted = placement.counted_rows();
  const bool votes =
      counted <= most_voting_rows && std::min(counted, map.lattice.units()) <= most_voting_nodes &&
      counted * map.geometry->cloud_columns(map.prototypes.columns()) <= most_voting_values;
  std::vector<Draw> draws;
  for (RowCloud& cloud :
       clouds_of(map, rows, placement, votes ? voting_draws(counted) : 1, threads)) {
    draws.push_back({std::move(cloud), {}, draws.size()});
  }
  draws[0].graph = graph_of(map, draws[0].cloud, threads);
  parallel_for(draws.size() - 1, 1, threads, [&](std::size_t, std::size_t i) {
    // Rows with no ties and no missing values get no noise.
    const bool is_same = draws[i].cloud.points == draws[0].cloud.points;
    draws[i].graph = is_same ? draws[0].graph : graph_of(map, draws[i].cloud, 1);
  });
  return draws;
}

std::vector<Cluster> cluster_nodes(std::span<const Draw> draws, const std::vector<double>& sizes,
                                   const ClusterOptions& options) {
  const std::size_t usual_least =
      std::clamp<std::size_t>(draws[0].cloud.winners.size() / 6, 1, least_tested_side);
  Hierarchy::Limits limits = {sizes, static_cast<double>(usual_least)};
  std::vector<std::vector<Cluster>> votes(draws.size());
  parallel_for(draws.size(), 1, options.threads, [&](std::size_t i, std::size_t) {
    Hierarchy hierarchy(draws[i], limits);
    hierarchy.merge(1, Stage::too_small);
    // Rows with no groups are left in two halves, which still help to describe them.
    hierarchy.merge(2, Stage::free);
    votes[i] = hierarchy.clusters();
    if (!options.least_rows) absorb_offshoots(draws[i], sizes, votes[i]);
    tidy_borders(draws[i].graph, limits, votes[i]);
  });
  limits.parts = consensus_of(votes, sizes, limits.least_size);
  if (options.least_rows) {
    limits.least_size =
        static_cast<double>(*options.least_rows) - 1e-6;  // Sizes are sums of weights.
    absorb_small(draws[0].graph, limits);
  }
  if (!options.count) return limits.parts;

  // Each cluster is built again from its own nodes, so that the cuts of all counts are nested.
  Hierarchy whole(draws[0], limits);
  if (options.least_rows) whole.merge(1, Stage::too_small);
  whole.merge(*options.count, Stage::across_parts);
  return whole.clusters();
}

std::vector<Cluster> find_clusters(const Map& map, const Prepared& rows, const Placement& placement,
                                   const ClusterOptions& options) {
  if (placement.counted_rows() == 0) {
    fail("no row has both a unit and a weight above 0, so there are no clusters");
  }
  const PoolScope helpers;
  const std::vector<Draw> draws = draws_of(map, rows, placement, options.threads);
  const UnitGraph& graph = draws[0].graph;
  const std::vector<Unit> node_of = nodes_of_units(map, graph, options.threads);
  const std::vector<double> hits = placement.hits(node_of.size());
  const double row_weight =
      std::reduce(hits.begin(), hits.end()) / static_cast<double>(placement.counted_rows());
  std::vector<double> sizes(graph.units.size(), 1e-30);
  for (Unit unit = 0; unit < hits.size(); ++unit) sizes[node_of[unit]] += hits[unit] / row_weight;
  const std::vector<Cluster> of_node = cluster_nodes(draws, sizes, options);
  std::vector<Cluster> clusters(node_of.size());
  std::ranges::transform(node_of, clusters.begin(), [&](Unit node) { return of_node[node]; });
  number_by_weight(hits, clusters);
  return clusters;
}

}  // namespace tessom
