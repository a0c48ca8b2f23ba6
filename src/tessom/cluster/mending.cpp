#include "tessom/cluster/mending.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tessom/cluster/consensus.h"

namespace tessom {
namespace {

constexpr double rare_share = 0.006;
constexpr double rare_separation = 7;
constexpr double rare_rows = 30;  // Fewer must lie further off.
constexpr int border_passes = 2;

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

}  // namespace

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
    if (separation_of(draw.cloud, rows, all[host].rows, HUGE_VAL).distance < enough) {
      std::ranges::replace(of_node, own, host);
    }
  }
}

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

}  // namespace tessom
