// Where to cut Ward's tree. A branch with too few rows to be a group never becomes a cluster, and
// the others are parted where their rows thin out.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "tessom/cluster/separation.h"
#include "tessom/cluster/ward.h"
#include "tessom/model/map.h"

namespace tessom {

// The share of the weight that makes a group, and not a few outliers.
double least_group_share(std::size_t rows);

// Gives a leaf's side, 0 or 1, or -1 for neither.
using SideOfLeaf = std::function<int(std::size_t leaf)>;

struct TreeCut {
  std::size_t rows = 0;
  std::optional<std::size_t> count = {};  // Unset: chosen from the rows.
  std::function<Separation(const SideOfLeaf&)> separation = {};
};

// Each leaf's cluster, or `no_cluster` for one in a small branch that lies between clusters.
std::vector<Cluster> cut_tree(const std::vector<Merge>& merges, std::vector<double> leaf_weights,
                              const TreeCut& cut);

}  // namespace tessom
