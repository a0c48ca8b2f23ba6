// How the rows join the units. Each row is linked to its nearest neighbours among the rows, and a
// link joins two units if its ends have different winners.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/cluster/row_cloud.h"

namespace tessom {

inline constexpr std::size_t close_neighbours = 8;
inline constexpr std::size_t wide_neighbours = 32;

// The links between two sets of rows.
struct Contact {
  Link nodes = {};         // The two that are joined most strongly,
  double strongest = 0;    // and their strength.
  double strength = 0;     // A link to the kth neighbour adds 1/k.
  double close_links = 0;  // How many lead to one of a row's `close_neighbours`,
  double wide_links = 0;   // and to one of its `wide_neighbours`.

  Contact& operator+=(const Contact& other);
};

// Its nodes are the units that have rows in the cloud.
struct UnitGraph {
  std::vector<Unit> units;
  std::vector<std::vector<std::size_t>> rows;
  std::vector<double> weights;
  Matrix<double> means;
  std::vector<Contact> contacts;  // Between nodes, in the order of their pairs.
};

UnitGraph graph_of(const Map& map, const RowCloud& cloud, std::size_t threads);

}  // namespace tessom
