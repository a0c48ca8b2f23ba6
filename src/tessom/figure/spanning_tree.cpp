#include "tessom/figure/spanning_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <tuple>

namespace tessom {
namespace {

class UnitPools {
 public:
  UnitPools(const Map& map, const std::vector<double>& hits)
      : means_(map.prototypes.rows(), map.prototypes.columns()),
        weights_(hits),
        heads_(hits.size()) {
    std::ranges::copy(map.prototypes.values(), means_.values().begin());
    std::iota(heads_.begin(), heads_.end(), 0);
    // A unit with no rows still has a mean.
    const double least = 1e-9 * std::max(std::ranges::max(hits), 1e-200);
    for (double& weight : weights_) weight = std::max(weight, least);
  }

  Unit head(Unit unit) {
    while (heads_[unit] != unit) unit = heads_[unit] = heads_[heads_[unit]];
    return unit;
  }

  template <class Number>
  double squares_to(Unit pool, std::span<const Number> point) const {
    double squares = 0;
    for (std::size_t k = 0; k < point.size(); ++k) {
      squares += std::pow(means_(pool, k) - point[k], 2);
    }
    return squares;
  }

  double cost(Unit a, Unit b) const {
    return squares_to(a, means_.row(b)) / (1 / weights_[a] + 1 / weights_[b]);
  }

  void merge(Unit a, Unit b) {
    weights_[a] += weights_[b];
    for (std::size_t k = 0; k < means_.columns(); ++k) {
      means_(a, k) = std::lerp(means_(a, k), means_(b, k), weights_[b] / weights_[a]);
    }
    heads_[b] = a;
  }

 private:
  Matrix<double> means_;
  std::vector<double> weights_;
  std::vector<Unit> heads_;
};

// A link whose pools have since grown goes back in the queue at its new cost.
void pool_linked_units(const Map& map, std::size_t nodes, UnitPools& pools) {
  using Offer = std::tuple<double, Unit, Unit>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  for (const auto& [a, b] : map.lattice.links()) {
    if (map.clusters.empty() || map.clusters[a] == map.clusters[b]) {
      offers.emplace(pools.cost(a, b), a, b);
    }
  }
  for (std::size_t left = map.lattice.units(); left > nodes && !offers.empty();) {
    const double offered = std::get<0>(offers.top());
    const Unit a = pools.head(std::get<1>(offers.top()));
    const Unit b = pools.head(std::get<2>(offers.top()));
    offers.pop();
    if (a == b) continue;
    if (const double cost = pools.cost(a, b); cost > offered) {
      offers.emplace(cost, a, b);
    } else {
      pools.merge(a, b);
      --left;
    }
  }
}

// Prim's algorithm.
void join_tree_nodes(const Map& map, SpanningTree& tree) {
  const std::size_t count = tree.units.size();
  tree.parents.assign(count, 0);
  tree.lengths.assign(count, HUGE_VAL);
  tree.lengths[0] = 0;
  std::vector<std::size_t> outside(count - 1);
  std::iota(outside.begin(), outside.end(), 1);
  for (std::size_t last = 0; !outside.empty(); std::erase(outside, last)) {
    std::vector<Link> pairs;
    pairs.reserve(outside.size());
    for (const std::size_t node : outside) pairs.push_back({tree.units[last], tree.units[node]});
    for (auto node = outside.begin(); const double length : prototype_distances(map, pairs)) {
      if (length < tree.lengths[*node]) {
        std::tie(tree.parents[*node], tree.lengths[*node]) = std::pair(last, length);
      }
      ++node;
    }
    last = std::ranges::min(outside, {}, [&](std::size_t node) { return tree.lengths[node]; });
  }
}

}  // namespace

SpanningTree spanning_tree(const Map& map, const std::vector<double>& hits, std::size_t nodes) {
  UnitPools pools(map, hits);
  pool_linked_units(map, nodes, pools);
  SpanningTree tree = {std::vector<std::size_t>(hits.size()), {}};
  for (Unit unit = 0; unit < hits.size(); ++unit) {
    if (pools.head(unit) != unit) continue;
    tree.node_of_unit[unit] = tree.units.size();
    tree.units.push_back(unit);
  }
  for (Unit unit = 0; unit < hits.size(); ++unit) {
    const Unit pool = pools.head(unit);
    Unit& nearest = tree.units[tree.node_of_unit[unit] = tree.node_of_unit[pool]];
    if (pools.squares_to(pool, map.prototypes.row(unit)) <
        pools.squares_to(pool, map.prototypes.row(nearest))) {
      nearest = unit;
    }
  }
  join_tree_nodes(map, tree);
  return tree;
}

}  // namespace tessom
