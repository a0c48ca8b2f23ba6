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
constexpr std::size_t most_voting_nodes = 1500;
constexpr std::size_t most_voting_values = 500'000;

struct Summary {
  std::vector<std::size_t> rows;
  std::vector<double> mean;
  double weight = 0;
  double size = 0;
};

std::vector<Summary> summaries_of(const UnitGraph& graph, const std::vector<double>& sizes,
                                  const std::vector<Cluster>& of_node) {
  std::vector<Summary> all(cluster_count(of_node),
                           {{}, std::vector<double>(graph.means.columns())});
  for (std::size_t node = 0; node < of_node.size(); ++node) {
    Summary& own = all[of_node[node]];
    own.rows.insert(own.rows.end(), graph.rows[node].begin(), graph.rows[node].end());
    own.weight += graph.weights[node];
    own.size += sizes[node];
    for (std::size_t k = 0; k < own.mean.size(); ++k) {
      own.mean[k] += (graph.means(node, k) - own.mean[k]) * graph.weights[node] / own.weight;
    }
  }
  return all;
}

// The other cluster of at least this weight that is nearest by Ward's measure, or else its own.
Cluster host_of(const std::vector<Summary>& all, Cluster own, double least_weight) {
  std::pair<double, Cluster> nearest = {HUGE_VAL, own};
  for (Cluster other = 0; other < all.size(); ++other) {
    if (other == own || all[other].weight < least_weight) continue;
    const double square = squared_distance(std::span(all[own].mean), all[other].mean);
    nearest = std::min(nearest, {square / (1 / all[own].weight + 1 / all[other].weight), other});
  }
  return nearest.second;
}

// Among many rows, the tests also find the small offshoots of a group. So a rare group is kept only
// if it lies well apart from the nearest common one.
void absorb_offshoots(const Draw& draw, const std::vector<double>& sizes,
                      std::vector<Cluster>& of_node) {
  const std::vector<Summary> all = summaries_of(draw.graph, sizes, of_node);
  const double rare =
      rare_share * std::reduce(draw.graph.weights.begin(), draw.graph.weights.end());
  for (Cluster own = 0; own < all.size(); ++own) {
    const auto& [rows, mean, weight, size] = all[own];
    const Cluster host = weight < rare ? host_of(all, own, std::max(rare, 2 * weight)) : own;
    if (host == own) continue;
    const double enough =
        rare_separation * std::max(1.0, rare_rows / static_cast<double>(rows.size()));
    if (separation_of(draw.cloud, rows, all[host].rows, mean).distance < enough) {
      std::ranges::replace(of_node, own, host);
    }
  }
}

// The smallest first.
void absorb_small(const UnitGraph& graph, Hierarchy::Limits& limits) {
  while (true) {
    const std::vector<Summary> all = summaries_of(graph, limits.sizes, limits.parts);
    const auto own =
        static_cast<Cluster>(std::ranges::min_element(all, {}, &Summary::size) - all.begin());
    if (all.size() == 1 || all[own].size >= limits.least_size) return;
    std::ranges::replace(limits.parts, own, host_of(all, own, 0));
    limits.parts = renumbered(std::move(limits.parts));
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
  const bool votes = counted <= most_voting_rows &&
                     std::min(counted, map.lattice.units()) <= most_voting_nodes &&
                     counted * rows.values.columns() <= most_voting_values;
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
