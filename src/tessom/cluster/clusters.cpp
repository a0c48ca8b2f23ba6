#include "tessom/cluster/clusters.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "tessom/cluster/consensus.h"
#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

using Stage = Hierarchy::Stage;

constexpr double rare_share = 0.006;
constexpr double rare_separation = 7;
constexpr double rare_rows = 30;  // Fewer must lie further off.
constexpr int border_passes = 2;
constexpr std::size_t voting_draws = 9;
constexpr std::size_t most_voting_rows = 5000;
constexpr std::size_t most_voting_values = 500'000;

// Among many rows, the tests also find the small offshoots of a group. A rare group is kept only if
// it lies well apart from the common one that is nearest by Ward's measure.
void absorb_offshoots(const Draw& draw, std::vector<Cluster>& of_node) {
  const auto& [cloud, graph, seed] = draw;
  const std::size_t count = cluster_count(of_node);
  std::vector<std::vector<std::size_t>> rows(count);
  std::vector<double> weights(count);
  Matrix<double> means(count, graph.means.columns());
  for (std::size_t node = 0; node < of_node.size(); ++node) {
    const Cluster own = of_node[node];
    rows[own].insert(rows[own].end(), graph.rows[node].begin(), graph.rows[node].end());
    weights[own] += graph.weights[node];
    for (std::size_t k = 0; k < means.columns(); ++k) {
      means(own, k) += (graph.means(node, k) - means(own, k)) * graph.weights[node] / weights[own];
    }
  }
  const double rare = rare_share * std::reduce(weights.begin(), weights.end());
  for (Cluster own = 0; own < count; ++own) {
    if (weights[own] >= rare) continue;
    std::pair<double, Cluster> nearest = {HUGE_VAL, own};
    for (Cluster other = 0; other < count; ++other) {
      if (weights[other] < std::max(rare, 2 * weights[own])) continue;
      const double cost = squared_distance(means.row(own), means.row(other)) /
                          (1 / weights[own] + 1 / weights[other]);
      nearest = std::min(nearest, {cost, other});
    }
    const Cluster host = nearest.second;
    const double enough =
        rare_separation * std::max(1.0, rare_rows / static_cast<double>(rows[own].size()));
    if (host != own &&
        separation_of(cloud, rows[own], rows[host], means.row(own)).distance < enough) {
      std::ranges::replace(of_node, own, host);
    }
  }
}

// An early merge can put a node on the wrong side of a border. So each goes to the cluster that it
// has most links with (label propagation), unless that would leave its own too small.
void tidy_borders(const UnitGraph& graph, const Hierarchy::Limits& limits,
                  std::vector<Cluster>& of_node) {
  std::vector<double> sizes(cluster_count(of_node));
  for (std::size_t node = 0; node < of_node.size(); ++node) {
    sizes[of_node[node]] += limits.sizes[node];
  }
  for (int pass = 0; pass < border_passes; ++pass) {
    std::vector<std::map<Cluster, double>> links(of_node.size());
    for (const Contact& each : graph.contacts) {
      links[each.nodes[0]][of_node[each.nodes[1]]] += each.strength;
      links[each.nodes[1]][of_node[each.nodes[0]]] += each.strength;
    }
    for (std::size_t node = 0; node < of_node.size(); ++node) {
      Cluster& own = of_node[node];
      if (sizes[own] - limits.sizes[node] < limits.least_size) continue;
      links[node][own] += 0.05;  // A token contact does not move it.
      sizes[own] -= limits.sizes[node];
      own =
          std::ranges::max_element(links[node], {}, [](auto& each) { return each.second; })->first;
      sizes[own] += limits.sizes[node];
    }
  }
}

// For each unit, the node whose prototype is nearest to its own. One that no path reaches gets 0.
std::vector<Unit> nodes_of_units(const Map& map, const UnitGraph& graph, std::size_t threads) {
  std::vector<Unit> node_of(map.lattice.units(), no_unit);
  for (Unit node = 0; node < graph.units.size(); ++node) node_of[graph.units[node]] = node;
  std::vector<Unit> others;
  for (Unit unit = 0; unit < node_of.size(); ++unit) {
    if (node_of[unit] == no_unit) others.push_back(unit);
  }
  if (others.empty()) return node_of;
  const Points nodes = {rows_at(map.prototypes, graph.units),
                        rows_at(map.exact_prototypes, graph.units)};
  const Prepared places = {
      rows_at(map.prototypes, others), {}, {}, {}, rows_at(map.exact_prototypes, others)};
  const std::vector<Unit> nearest =
      map.geometry->place({nodes.values, nodes.exact}, places, false, threads).winners;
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
      counted <= most_voting_rows && counted * rows.values.columns() <= most_voting_values;
  std::vector<Draw> draws(votes ? voting_draws : 1);
  const std::size_t threads_in_draw = votes ? 1 : threads;
  parallel_for(draws.size(), 1, threads, [&](std::size_t seed, std::size_t) {
    RowCloud cloud = cloud_of(map, rows, placement, seed, threads_in_draw);
    UnitGraph graph = graph_of(map, cloud, threads_in_draw);
    draws[seed] = {std::move(cloud), std::move(graph), seed};
  });
  return draws;
}

std::vector<Cluster> cluster_nodes(std::span<const Draw> draws, const std::vector<double>& sizes,
                                   const ClusterOptions& options) {
  const std::size_t usual_least =
      std::clamp<std::size_t>(draws[0].cloud.winners.size() / 6, 1, least_tested_side);
  Hierarchy::Limits limits = {sizes, static_cast<double>(options.least_rows.value_or(usual_least))};
  std::vector<std::vector<Cluster>> votes(draws.size());
  parallel_for(draws.size(), 1, options.threads, [&](std::size_t i, std::size_t) {
    Hierarchy hierarchy(draws[i], limits);
    hierarchy.merge(1, Stage::too_small);
    // Rows with no groups are left in two halves, which still help to describe them.
    hierarchy.merge(2, Stage::free);
    votes[i] = hierarchy.clusters();
    if (!options.least_rows) absorb_offshoots(draws[i], votes[i]);
    tidy_borders(draws[i].graph, limits, votes[i]);
  });
  limits.parts = consensus_of(votes, sizes, limits.least_size);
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
  const std::vector<Draw> draws = draws_of(map, rows, placement, options.threads);
  const UnitGraph& graph = draws[0].graph;
  const std::vector<Unit> node_of = nodes_of_units(map, graph, options.threads);
  std::vector<double> sizes(graph.units.size());
  for (std::size_t row = 0; row < placement.winners.size(); ++row) {
    if (placement.counts(row)) ++sizes[node_of[placement.winners[row]]];
  }
  const std::vector<Cluster> of_node = cluster_nodes(draws, sizes, options);
  std::vector<Cluster> clusters(node_of.size());
  std::ranges::transform(node_of, clusters.begin(), [&](Unit node) { return of_node[node]; });
  number_by_weight(placement.hits(clusters.size()), clusters);
  return clusters;
}

}  // namespace tessom
