#include "tessom/cluster/cluster_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tessom {
namespace {

constexpr std::size_t most_judged_splits = 24;
constexpr std::size_t most_slices = 8;  // Of rows that have no gaps between them.
constexpr std::size_t least_rows_per_slice = 5;
constexpr double elbow = 2;  // How many times the next split's gain a split must have.

// A merge of two branches that are both large enough to be clusters.
struct TreeSplit {
  std::size_t node = 0;
  double gain = 0;
  Separation separation = {};
  bool is_wanted = false;
};

class WardTree {
 public:
  WardTree(const std::vector<Merge>& merges, std::vector<double> leaf_weights)
      : merges_(&merges),
        leaves_(leaf_weights.size()),
        total_(std::accumulate(leaf_weights.begin(), leaf_weights.end(), 0.0)),
        weights_(std::move(leaf_weights)),
        sizes_(leaves_, 1),
        starts_(leaves_ + merges.size()) {
    std::vector<bool> has_parent(starts_.size());
    for (const Merge& merge : merges) {
      weights_.push_back(weights_[merge.a] + weights_[merge.b]);
      sizes_.push_back(sizes_[merge.a] + sizes_[merge.b]);
      has_parent[merge.a] = has_parent[merge.b] = true;
    }
    for (std::size_t node = starts_.size(), next = 0; node-- > 0;) {
      if (!has_parent[node]) {
        roots_.push_back(node);
        starts_[node] = std::exchange(next, next + sizes_[node]);
      }
      if (node < leaves_) continue;
      starts_[merge_at(node).a] = starts_[node];
      starts_[merge_at(node).b] = starts_[node] + sizes_[merge_at(node).a];
    }
  }

  const Merge& merge_at(std::size_t node) const { return (*merges_)[node - leaves_]; }

  // The nodes are laid in a row such that each branch's leaves are a run.
  bool holds(std::size_t node, std::size_t other) const {
    return starts_[other] >= starts_[node] &&
           starts_[other] + sizes_[other] <= starts_[node] + sizes_[node];
  }

  int side_of(std::size_t node, std::size_t leaf) const {
    if (!holds(node, leaf)) return -1;
    return holds(merge_at(node).a, leaf) ? 0 : 1;
  }

  std::vector<std::size_t> roots(double least_share) const {
    std::vector<std::size_t> large = roots_;
    std::erase_if(large, [&](std::size_t root) { return weights_[root] < least_share * total_; });
    return large.empty() ? std::vector{roots_[0]} : large;
  }

  // From the top down.
  std::vector<TreeSplit> splits(double least_share) const {
    std::vector<TreeSplit> found;
    for (std::size_t node = starts_.size(); node-- > leaves_;) {
      const Merge& merge = merge_at(node);
      if (std::min(weights_[merge.a], weights_[merge.b]) >= least_share * total_) {
        found.push_back({node, merge.cost});
      }
    }
    return found;
  }

  // A branch is a cluster if it is a root or a side of a split, and holds no split.
  std::vector<Cluster> clusters(const std::vector<TreeSplit>& taken, double least_share) const {
    std::vector<bool> starts_cluster(starts_.size());
    std::vector<bool> holds_split(starts_.size());
    for (const std::size_t root : roots(least_share)) starts_cluster[root] = true;
    for (const TreeSplit& split : taken) {
      holds_split[split.node] = true;
      starts_cluster[merge_at(split.node).a] = starts_cluster[merge_at(split.node).b] = true;
    }
    for (std::size_t node = leaves_; node < starts_.size(); ++node) {
      if (holds_split[merge_at(node).a] || holds_split[merge_at(node).b]) holds_split[node] = true;
    }
    std::vector<Cluster> of_node(starts_.size(), no_cluster);
    Cluster next = 0;
    for (std::size_t node = starts_.size(); node-- > 0;) {
      if (starts_cluster[node] && !holds_split[node]) of_node[node] = next++;
      if (node >= leaves_) of_node[merge_at(node).a] = of_node[merge_at(node).b] = of_node[node];
    }
    of_node.resize(leaves_);
    return of_node;
  }

 private:
  const std::vector<Merge>* merges_;
  std::size_t leaves_;
  double total_;
  std::vector<double> weights_;
  std::vector<std::size_t> sizes_;
  std::vector<std::size_t> starts_;
  std::vector<std::size_t> roots_;
};

// Nothing is known of the gain after the last split, so it counts as a slight drop.
double gain_over_next(const std::vector<TreeSplit>& splits, std::size_t i) {
  return i + 1 < splits.size() ? splits[i].gain / std::max(splits[i + 1].gain, 1e-300) : elbow;
}

// Once a group has been cut through its middle, two scraps of it can have a gap between them that
// its other rows fill.
bool is_between_scraps(const WardTree& tree, const std::vector<TreeSplit>& splits, std::size_t i) {
  constexpr double cut_through = 3.2;
  const Separation& own = splits[i].separation;
  for (std::size_t above = i; above-- > 0;) {
    if (!tree.holds(splits[above].node, splits[i].node)) continue;
    return splits[above].separation.distance < cut_through && !own.is_sure();
  }
  return false;
}

// Groups that touch leave only a slight thinning, which counts if the gains also drop after it.
void want_gaps(const WardTree& tree, const TreeCut& cut, std::vector<TreeSplit>& splits) {
  for (std::size_t i = 0; i < std::min(splits.size(), most_judged_splits); ++i) {
    const std::size_t node = splits[i].node;
    const Separation found = cut.separation([&](auto leaf) { return tree.side_of(node, leaf); });
    splits[i].separation = found;
    const bool is_elbow = i + 1 < splits.size() && gain_over_next(splits, i) >= elbow;
    if (!found.is_clear() && !(is_elbow && found.is_slight())) continue;
    if (is_between_scraps(tree, splits, i)) continue;
    for (std::size_t above = 0; above <= i; ++above) {
      if (tree.holds(splits[above].node, node)) splits[above].is_wanted = true;
    }
  }
}

// Rows with no sure gap between them are still worth slicing, where the gains drop most.
void want_slices(std::size_t rows, std::vector<TreeSplit>& splits) {
  const bool has_sure_gap = std::ranges::any_of(splits, [](const TreeSplit& split) {
    const Separation& found = split.separation;
    return found.is_sure() || (found.is_clear() && found.is_wide());
  });
  const std::size_t most = std::min({splits.size() + 1, most_slices, rows / least_rows_per_slice});
  if (has_sure_gap || most < 2) return;
  std::size_t best = std::min<std::size_t>(most, 3) - 2;
  for (std::size_t i = best; i + 1 < most; ++i) {
    if (gain_over_next(splits, i) > gain_over_next(splits, best)) best = i;
  }
  for (std::size_t i = 0; i <= best; ++i) splits[i].is_wanted = true;
}

}  // namespace

double least_group_share(std::size_t rows) {
  return std::clamp(0.7 / std::sqrt(static_cast<double>(rows)), 0.01, 0.1);
}

std::vector<Cluster> cut_tree(const std::vector<Merge>& merges, std::vector<double> leaf_weights,
                              const TreeCut& cut) {
  const WardTree tree(merges, std::move(leaf_weights));
  double share = least_group_share(cut.rows);
  const auto possible = [&] { return tree.roots(share).size() + tree.splits(share).size(); };
  while (share > 0 && possible() < cut.count.value_or(0)) share = share > 1e-7 ? share / 2 : 0;

  std::vector<TreeSplit> splits = tree.splits(share);
  want_gaps(tree, cut, splits);
  const std::size_t roots = tree.roots(share).size();
  if (roots == 1) want_slices(cut.rows, splits);
  const auto unwanted =
      std::stable_partition(splits.begin(), splits.end(), std::mem_fn(&TreeSplit::is_wanted));
  const auto wanted = static_cast<std::size_t>(unwanted - splits.begin());
  const std::size_t taken = cut.count ? *cut.count - std::min(*cut.count, roots) : wanted;
  splits.resize(std::min(taken, splits.size()));
  return tree.clusters(splits, share);
}

}  // namespace tessom
