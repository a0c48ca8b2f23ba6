#include "tessom/cluster/clusters.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

#include "tessom/cluster/cluster_space.h"
#include "tessom/cluster/cluster_tree.h"
#include "tessom/core/fail.h"

namespace tessom {
namespace {

// The units that have rows are the leaves of Ward's tree.
struct ClusterLeaves {
  std::vector<Cluster> of_unit;
  Matrix<double> means;
  std::vector<double> weights;
};

ClusterLeaves leaves_of(const Map& map, const Prepared& rows, const Placement& placement,
                        const ClusterSpace& space) {
  const std::vector<double> hits = placement.hits(map.lattice.units());
  const double most = std::ranges::max(hits);
  ClusterLeaves leaves = {std::vector<Cluster>(hits.size(), no_cluster), {}, {}};
  for (std::size_t unit = 0; unit < hits.size(); ++unit) {
    if (hits[unit] == 0) continue;
    leaves.of_unit[unit] = static_cast<Cluster>(leaves.weights.size());
    leaves.weights.push_back(std::max(hits[unit] / most, 1e-100));
  }
  leaves.means = Matrix<double>(leaves.weights.size(), space.dimensions());
  std::vector<double> point(space.dimensions());
  for (std::size_t row = 0; row < placement.winners.size(); ++row) {
    if (!placement.counts(row)) continue;
    const Unit unit = placement.winners[row];
    space.locate(rows.values.row(row), unit, point);
    const std::span<double> mean = leaves.means.row(leaves.of_unit[unit]);
    const double share = placement.weight(row) / hits[unit];
    for (std::size_t k = 0; k < point.size(); ++k) mean[k] += share * point[k];
  }
  return leaves;
}

class MeasuredLinks {
 public:
  explicit MeasuredLinks(const Map& map)
      : lattice_(&map.lattice),
        links_(map.lattice.links()),
        lengths_(prototype_distances(map, links_)) {}

  // Gives each unit that has no owner that of the nearest one along the links (Dijkstra 1959).
  void spread(std::vector<Cluster>& owners) const {
    using Reach = std::tuple<double, Unit, Cluster>;
    std::priority_queue<Reach, std::vector<Reach>, std::greater<>> frontier;
    const auto reach_from = [&](Unit unit, double so_far) {
      for (const Unit other : lattice_->neighbours(unit)) {
        if (owners[other] != no_cluster) continue;
        const double step = length(unit, other);
        if (!std::isnan(step)) frontier.emplace(so_far + step, other, owners[unit]);
      }
    };
    for (Unit unit = 0; unit < owners.size(); ++unit) {
      if (owners[unit] != no_cluster) reach_from(unit, 0);
    }
    while (!frontier.empty()) {
      const auto [so_far, unit, owner] = frontier.top();
      frontier.pop();
      if (owners[unit] != no_cluster) continue;
      owners[unit] = owner;
      reach_from(unit, so_far);
    }
  }

  std::vector<Link> between(const std::vector<Cluster>& owners) const {
    std::vector<Link> borders;
    for (std::size_t i = 0; i < links_.size(); ++i) {
      const auto [a, b] = std::minmax(owners[links_[i][0]], owners[links_[i][1]]);
      if (a != b && !std::isnan(lengths_[i])) borders.push_back({a, b});
    }
    std::ranges::sort(borders);
    borders.erase(std::unique(borders.begin(), borders.end()), borders.end());
    return borders;
  }

 private:
  double length(Unit a, Unit b) const {
    const auto at = std::ranges::lower_bound(links_, Link{std::min(a, b), std::max(a, b)});
    return lengths_[static_cast<std::size_t>(at - links_.begin())];
  }

  const Lattice* lattice_;
  std::vector<Link> links_;
  std::vector<double> lengths_;
};

// A piece of the lattice that is cut off, and has few rows or none, joins the cluster whose
// fullest unit is nearest.
void join_islands(const Map& map, const std::vector<double>& hits, std::vector<Cluster>& clusters) {
  std::vector<Unit> fullest;
  for (Unit unit = 0; unit < clusters.size(); ++unit) {
    if (clusters[unit] == no_cluster) continue;
    fullest.resize(std::max<std::size_t>(fullest.size(), clusters[unit] + 1), no_unit);
    Unit& best = fullest[clusters[unit]];
    if (best == no_unit || hits[unit] > hits[best]) best = unit;
  }
  for (Unit unit = 0; unit < clusters.size(); ++unit) {
    if (clusters[unit] != no_cluster) continue;
    clusters[unit] = clusters[std::ranges::min(fullest, {}, [&](Unit other) {
      return distance(map.training.metric, map.prototypes.row(unit), map.prototypes.row(other));
    })];
  }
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

std::vector<Cluster> find_clusters(const Map& map, const Prepared& rows, const Placement& placement,
                                   std::optional<std::size_t> count) {
  const std::size_t counted = placement.counted_rows();
  if (counted == 0) fail("no row has both a unit and a weight above 0, so there are no clusters");
  const ClusterSpace space(map, rows, placement);
  ClusterLeaves leaves = leaves_of(map, rows, placement, space);

  // An empty unit goes with the nearest that has rows, so it neither bridges nor blocks a merge.
  const MeasuredLinks links(map);
  std::vector<Cluster> clusters = std::move(leaves.of_unit);
  links.spread(clusters);
  const std::vector<Merge> merges =
      ward_merges(std::move(leaves.means), leaves.weights, links.between(clusters));

  const auto separation = [&](const SideOfLeaf& side_of) {
    return space.separation([&](Unit unit) { return side_of(clusters[unit]); });
  };
  const std::vector<Cluster> of_leaf =
      cut_tree(merges, std::move(leaves.weights), {counted, count, separation});
  for (Cluster& each : clusters) each = each == no_cluster ? each : of_leaf[each];
  links.spread(clusters);

  const std::vector<double> hits = placement.hits(map.lattice.units());
  join_islands(map, hits, clusters);
  number_by_weight(hits, clusters);
  return clusters;
}

}  // namespace tessom
