#include "tessom/cluster/unit_graph.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/geometry/geometry.h"
#include "tessom/search/neighbours.h"

namespace tessom {
namespace {

constexpr std::size_t linked_neighbours = 10;
constexpr std::size_t bordering_nodes = 6;
constexpr double longest_detour = 2;  // As a multiple of the straight line.
constexpr std::size_t least_searched_nodes = 12;
constexpr std::size_t least_searched_rows = 300;

// These rows of `points`, each as a column.
template <class Number>
Matrix<float> as_columns(const Matrix<Number>& points, const std::vector<std::size_t>& rows) {
  auto columns = Matrix<float>::unfilled(points.columns(), rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < points.columns(); ++k) {
      columns(k, i) = static_cast<float>(points(rows[i], k));
    }
  }
  return columns;
}

UnitGraph nodes_of(const RowCloud& cloud) {
  std::vector<std::size_t> by_unit(cloud.winners.size());
  std::vector<std::size_t> ends(std::ranges::max(cloud.winners) + 2);
  for (const Unit unit : cloud.winners) ++ends[unit + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (std::size_t row = 0; row < by_unit.size(); ++row) by_unit[ends[cloud.winners[row]]++] = row;
  UnitGraph graph;
  for (std::size_t first = 0; first < by_unit.size(); first = ends[graph.units.back()]) {
    graph.units.push_back(cloud.winners[by_unit[first]]);
    graph.rows.emplace_back(by_unit.data() + first, by_unit.data() + ends[graph.units.back()]);
  }
  graph.means = Matrix<double>(graph.units.size(), cloud.points.columns());
  for (const std::vector<std::size_t>& rows : graph.rows) {
    const std::span<double> mean = graph.means.row(graph.weights.size());
    double weight = 0;
    for (const std::size_t row : rows) weight += cloud.weights[row];
    for (const std::size_t row : rows) {
      const double share = cloud.weights[row] / weight;
      for (std::size_t k = 0; k < mean.size(); ++k) mean[k] += cloud.points(row, k) * share;
    }
    graph.weights.push_back(weight);
  }
  return graph;
}

// The cloud's rows in the order of their nodes.
struct RowsByNode {
  RowsByNode(const RowCloud& cloud, const UnitGraph& graph) {
    std::vector<std::size_t> order;
    for (const std::vector<std::size_t>& rows : graph.rows) {
      nodes.resize(nodes.size() + rows.size(), static_cast<Unit>(runs.size()));
      runs.push_back({order.size(), nodes.size()});
      order.insert(order.end(), rows.begin(), rows.end());
    }
    for (const std::size_t row : order) weights.push_back(cloud.weights[row]);
    points = as_columns(cloud.points, order);
  }

  Matrix<float> points;
  std::vector<double> weights;
  std::vector<Unit> nodes;
  std::vector<PointRun> runs;  // Each node's.
};

// The map is the index: a row's neighbours are sought among the rows of the nearest nodes.
std::vector<PointRun> searched_runs(const RowsByNode& rows, Unit node, std::span<const Unit> near) {
  std::vector<PointRun> runs = {rows.runs[node]};
  runs.reserve(near.size() + 1);
  for (std::size_t searched = 0; const Unit other : near) {
    searched += runs.back().last - runs.back().first;
    if (runs.size() >= least_searched_nodes && searched >= least_searched_rows) break;
    runs.push_back(rows.runs[other]);
  }
  return runs;
}

// Adds one for each other node that this node's rows link to. A near node that none links to gets
// a token strength, so that the rows between the two are still tested. `sums` has an empty contact
// for each node, and is left so.
void add_contacts(const RowsByNode& rows, const UnitGraph& graph, Unit node,
                  std::span<const Unit> near, std::vector<Contact>& sums,
                  std::vector<Contact>& contacts) {
  for (std::size_t i = 0; i < bordering_nodes && i < near.size(); ++i) {
    sums[near[i]].strength = 1e-3 * std::min(graph.weights[node], 1.0) / static_cast<double>(i + 1);
  }
  // In a tiny table, a row's tenth neighbour is in another group.
  const std::size_t linked = std::clamp<std::size_t>(rows.nodes.size() / 4, 2, linked_neighbours);
  const std::vector<PointRun> runs = searched_runs(rows, node, near);
  const Matrix<std::uint32_t> nearest =
      nearest_points(rows.points, runs, {0, graph.rows[node].size()}, wide_neighbours);
  for (std::size_t own = 0; own < nearest.rows(); ++own) {
    const double weight = rows.weights[runs[0].first + own];
    for (std::size_t rank = 1; rank <= nearest.columns(); ++rank) {
      const std::size_t other = nearest(own, rank - 1);
      Contact& sum = sums[rows.nodes[other]];
      ++sum.wide_links;
      if (rank <= close_neighbours) ++sum.close_links;
      if (rank > linked) continue;
      sum.strength += std::sqrt(weight * rows.weights[other]) / static_cast<double>(rank);
    }
  }
  sums[node] = {};
  for (const Unit other : near.first(runs.size() - 1)) {
    if (sums[other].strength == 0 && sums[other].wide_links == 0) continue;
    sums[other].nodes = {std::min(node, other), std::max(node, other)};
    contacts.push_back(std::exchange(sums[other], {}));
  }
}

// Adds up the contacts of each pair of nodes, and puts the pairs in order.
std::vector<Contact> joined_contacts(const std::vector<std::vector<Contact>>& lists,
                                     std::size_t nodes) {
  std::vector<const Contact*> sorted;
  for (const std::vector<Contact>& list : lists) {
    for (const Contact& each : list) sorted.push_back(&each);
  }
  std::vector<const Contact*> spare(sorted.size());
  for (const std::size_t end : {1U, 0U}) {  // A radix sort.
    std::vector<std::size_t> places(nodes + 1);
    for (const Contact* each : sorted) ++places[each->nodes[end] + 1];
    std::partial_sum(places.begin(), places.end(), places.begin());
    for (const Contact* each : sorted) spare[places[each->nodes[end]]++] = each;
    sorted.swap(spare);
  }
  std::vector<Contact> contacts;
  for (const Contact* each : sorted) {
    if (contacts.empty() || contacts.back().nodes != each->nodes) contacts.emplace_back();
    contacts.back() += *each;
  }
  for (Contact& each : contacts) each.strongest = each.strength;
  return contacts;
}

// Rows on the two sides of an obstacle are near, but are not neighbours.
void drop_detours(const Map& map, UnitGraph& graph) {
  if (map.geometry->coast() == nullptr) return;  // Then every straight line is a path.
  std::vector<Link> pairs;
  pairs.reserve(graph.contacts.size());
  for (const Contact& each : graph.contacts) {
    pairs.push_back({graph.units[each.nodes[0]], graph.units[each.nodes[1]]});
  }
  const std::vector<double> paths = prototype_distances(map, pairs);
  const Prepared no_rows = {};
  const auto straight = map.geometry->straight(map.points(), no_rows, 1);
  std::vector<Contact> kept;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const double line = straight->between(pairs[i][0], pairs[i][1]);
    if (paths[i] <= longest_detour * line) kept.push_back(graph.contacts[i]);
  }
  graph.contacts = std::move(kept);
}

}  // namespace

Contact& Contact::operator+=(const Contact& other) {
  if (other.strongest >= strongest) {
    strongest = other.strongest;
    nodes = other.nodes;
  }
  strength += other.strength;
  close_links += other.close_links;
  wide_links += other.wide_links;
  return *this;
}

UnitGraph graph_of(const Map& map, const RowCloud& cloud, std::size_t threads) {
  UnitGraph graph = nodes_of(cloud);
  const RowsByNode rows(cloud, graph);
  std::vector<std::size_t> nodes(graph.units.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  const Matrix<float> means = as_columns(graph.means, nodes);
  const PointRun all = {0, nodes.size()};
  const std::size_t enough_nodes =
      least_searched_nodes + 2 * least_searched_rows * nodes.size() / rows.nodes.size();
  constexpr std::size_t grain = 32;
  std::vector<std::vector<Contact>> one_way(divide_up(nodes.size(), grain));
  parallel_for(nodes.size(), grain, threads, [&](std::size_t first, std::size_t last) {
    const Matrix<Unit> near = nearest_points(means, {&all, 1}, {first, last}, enough_nodes - 1);
    std::vector<Contact> sums(nodes.size());
    for (std::size_t node = first; node < last; ++node) {
      add_contacts(rows, graph, static_cast<Unit>(node), near.row(node - first), sums,
                   one_way[first / grain]);
    }
  });
  graph.contacts = joined_contacts(one_way, nodes.size());
  drop_detours(map, graph);
  return graph;
}

}  // namespace tessom
