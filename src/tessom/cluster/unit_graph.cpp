#include "tessom/cluster/unit_graph.h"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <boost/container/flat_map.hpp>
#include <cmath>
#include <map>

#include "tessom/core/parallel.h"
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

constexpr std::size_t linked_neighbours = 10;
constexpr std::size_t bordering_nodes = 6;
constexpr double longest_detour = 2;  // As a multiple of the straight line.
constexpr std::size_t least_searched_nodes = 12;
constexpr std::size_t least_searched_rows = 300;

using Columns = Eigen::MatrixXf;  // A point in each row, so that a search runs along the columns.

template <class Number>
Columns as_columns(const Matrix<Number>& points) {
  using Rows = Eigen::Matrix<Number, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Eigen::Map<const Rows>(points.values().data(), static_cast<Eigen::Index>(points.rows()),
                                static_cast<Eigen::Index>(points.columns()))
      .template cast<float>();
}

// The `count` points that are nearest to the one at `own`, in order. It comes first.
std::vector<Unit> nearest_points(const Columns& points, std::size_t own, std::size_t count) {
  const auto at = static_cast<Eigen::Index>(own);
  Eigen::ArrayXf squares = Eigen::ArrayXf::Zero(points.rows());
  for (const auto& column : points.colwise()) squares += (column.array() - column[at]).square();
  // The least of each of `count` interleaved sets gives a limit that enough points are within.
  const auto sets = std::min(static_cast<Eigen::Index>(count), points.rows());
  const float limit = squares.head(points.rows() / sets * sets)
                          .reshaped(sets, Eigen::AutoSize)
                          .rowwise()
                          .minCoeff()
                          .maxCoeff();
  std::vector<std::uint64_t> found(static_cast<std::size_t>(points.rows()) + 1);
  std::size_t kept = 0;
  for (Unit i = 0; i < points.rows(); ++i) {
    // Floats of one sign are in the order of their bits, and whole numbers sort faster than pairs.
    found[kept] = std::uint64_t{std::bit_cast<std::uint32_t>(squares[i])} << 32U | i;
    kept += squares[i] <= limit && i != own ? 1 : 0;
  }
  found.resize(kept);
  const auto end = found.begin() + std::min(sets - 1, std::ssize(found));
  std::ranges::nth_element(found, end);
  std::sort(found.begin(), end);
  std::vector<Unit> nearest = {static_cast<Unit>(own)};
  nearest.insert(nearest.end(), found.begin(), end);
  return nearest;
}

UnitGraph nodes_of(const RowCloud& cloud) {
  std::map<Unit, std::vector<std::size_t>> rows_of;
  for (std::size_t row = 0; row < cloud.winners.size(); ++row) {
    rows_of[cloud.winners[row]].push_back(row);
  }
  UnitGraph graph = {{}, {}, {}, Matrix<double>(rows_of.size(), cloud.points.columns()), {}};
  for (auto& [unit, rows] : rows_of) {
    const std::span<double> mean = graph.means.row(graph.units.size());
    double weight = 0;
    for (const std::size_t row : rows) weight += cloud.weights[row];
    for (const std::size_t row : rows) {
      for (std::size_t k = 0; k < mean.size(); ++k) {
        mean[k] += cloud.points(row, k) * (cloud.weights[row] / weight);
      }
    }
    graph.units.push_back(unit);
    graph.weights.push_back(weight);
    graph.rows.push_back(std::move(rows));
  }
  return graph;
}

// The map is the index: a row's neighbours are sought among the rows of the nearest nodes.
std::vector<std::size_t> searched_rows(const UnitGraph& graph, const std::vector<Unit>& nodes) {
  std::vector<std::size_t> searched;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (i >= least_searched_nodes && searched.size() >= least_searched_rows) break;
    searched.insert(searched.end(), graph.rows[nodes[i]].begin(), graph.rows[nodes[i]].end());
  }
  return searched;
}

// One for each other node that this node's rows link to. A near node that none links to gets a
// token strength, so that the rows between the two are still tested.
std::vector<Contact> contacts_from(const RowCloud& cloud, const UnitGraph& graph,
                                   const std::vector<Unit>& node_of_row,
                                   const std::vector<Unit>& near_nodes) {
  const Unit node = near_nodes[0];
  boost::container::flat_map<Unit, Contact> contacts;
  for (std::size_t i = 1; i <= bordering_nodes && i < near_nodes.size(); ++i) {
    contacts[near_nodes[i]].strength =
        1e-3 * std::min(graph.weights[node], 1.0) / static_cast<double>(i);
  }
  const std::vector<std::size_t> searched = searched_rows(graph, near_nodes);
  const Columns points = as_columns(rows_at(cloud.points, searched));
  for (std::size_t own = 0; own < graph.rows[node].size(); ++own) {
    const std::vector<Unit> nearest = nearest_points(points, own, wide_neighbours + 1);
    for (std::size_t rank = 1; rank < nearest.size(); ++rank) {
      const std::size_t other = searched[nearest[rank]];
      if (node_of_row[other] == node) continue;
      Contact& contact = contacts[node_of_row[other]];
      ++contact.wide_links;
      if (rank <= close_neighbours) ++contact.close_links;
      // In a tiny table, a row's tenth neighbour is in another group.
      if (rank > std::clamp<std::size_t>(node_of_row.size() / 4, 2, linked_neighbours)) continue;
      contact.strength += std::sqrt(cloud.weights[searched[own]] * cloud.weights[other]) /
                          static_cast<double>(rank);
    }
  }
  std::vector<Contact> found;
  for (auto& [other, contact] : contacts) {
    contact.nodes = {std::min(node, other), std::max(node, other)};
    found.push_back(contact);
  }
  return found;
}

// Rows on the two sides of an obstacle are near, but are not neighbours.
void drop_detours(const Map& map, UnitGraph& graph) {
  if (map.geometry->has_means()) return;  // Then every straight line is a path.
  std::vector<Link> pairs;
  pairs.reserve(graph.contacts.size());
  for (const Contact& each : graph.contacts) {
    pairs.push_back({graph.units[each.nodes[0]], graph.units[each.nodes[1]]});
  }
  const std::vector<double> paths = prototype_distances(map, pairs);
  const PointDistance straight = map.geometry->point_distance();
  std::vector<Contact> kept;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const double line = straight(map.prototypes.row(pairs[i][0]), map.prototypes.row(pairs[i][1]));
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
  std::vector<Unit> node_of_row(cloud.winners.size());
  for (Unit node = 0; node < graph.units.size(); ++node) {
    for (const std::size_t row : graph.rows[node]) node_of_row[row] = node;
  }
  const Columns means = as_columns(graph.means);
  const std::size_t enough_nodes =
      least_searched_nodes + 2 * least_searched_rows * graph.units.size() / node_of_row.size();
  std::vector<std::vector<Contact>> from_node(graph.units.size());
  parallel_for(graph.units.size(), 32, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t node = first; node < last; ++node) {
      from_node[node] =
          contacts_from(cloud, graph, node_of_row, nearest_points(means, node, enough_nodes));
    }
  });

  std::vector<Contact> one_way;
  for (const auto& each : from_node) one_way.insert(one_way.end(), each.begin(), each.end());
  std::ranges::sort(one_way, {}, &Contact::nodes);
  for (const Contact& each : one_way) {
    if (graph.contacts.empty() || graph.contacts.back().nodes != each.nodes) {
      graph.contacts.emplace_back();
    }
    graph.contacts.back() += each;
  }
  for (Contact& each : graph.contacts) each.strongest = each.strength;
  drop_detours(map, graph);
  return graph;
}

}  // namespace tessom
