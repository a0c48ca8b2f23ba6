#include "tessom/cluster/consensus.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

namespace tessom {
namespace {

constexpr double majority = 0.7;
constexpr double much_larger = 2.5;
constexpr double hardly_ever_alone = 0.75;

// Its items are the sets of nodes that no partition divides.
class AverageLinkage {
 public:
  AverageLinkage(const std::vector<std::vector<Cluster>>& labels, std::vector<double> sizes)
      : sizes_(std::move(sizes)), together_(labels.size(), labels.size()), best_(labels.size()) {
    for (std::size_t a = 0; a < labels.size(); ++a) {
      for (std::size_t b = 0; b < labels.size(); ++b) {
        const double same =
            std::inner_product(labels[a].begin(), labels[a].end(), labels[b].begin(), 0.0,
                               std::plus<>(), std::equal_to<>());
        together_(a, b) = a == b ? -1 : same / static_cast<double>(labels[a].size());
      }
      find_best(a);
    }
  }

  // The next pair to merge, or an item twice if there is none.
  std::array<Cluster, 2> next(bool only_small, double least_size) const {
    std::pair<double, Cluster> most = {-1, 0};
    for (Cluster a = 0; a < sizes_.size(); ++a) {
      const double together = together_(a, best_[a]);
      const bool is_due = sizes_[a] < least_size || (!only_small && together >= majority);
      if (sizes_[a] > 0 && is_due && together > most.first) most = {together, a};
    }
    if (most.first >= 0) return {most.second, best_[most.second]};
    for (Cluster a = 0; a < sizes_.size() && !only_small; ++a) {
      if (sizes_[a] > 0 && share_with_larger(a) > hardly_ever_alone) return {a, best_[a]};
    }
    return {};
  }

  void merge(Cluster kept, Cluster gone) {
    const double share = sizes_[gone] / (sizes_[kept] + sizes_[gone]);
    sizes_[kept] += std::exchange(sizes_[gone], 0);
    for (std::size_t other = 0; other < sizes_.size(); ++other) {
      const double mean = std::lerp(together_(kept, other), together_(gone, other), share);
      together_(kept, other) = together_(other, kept) =
          other == kept || sizes_[other] == 0 ? -1 : mean;
      together_(other, gone) = -1;
    }
    for (std::size_t other = 0; other < sizes_.size(); ++other) {
      if (sizes_[other] == 0) continue;
      if (other == kept || best_[other] == kept || best_[other] == gone) find_best(other);
    }
  }

 private:
  // Rows on a border go now with one side and now with the other, but are no cluster themselves.
  double share_with_larger(std::size_t item) const {
    double sum = 0;
    for (std::size_t other = 0; other < sizes_.size(); ++other) {
      if (sizes_[other] > much_larger * sizes_[item]) sum += together_(item, other);
    }
    return sum;
  }

  void find_best(std::size_t item) {
    const auto row = together_.row(item);
    best_[item] = static_cast<Cluster>(std::ranges::max_element(row) - row.begin());
  }

  std::vector<double> sizes_;  // 0 once merged into another.
  Matrix<double> together_;    // The share of the partitions, or -1.
  std::vector<Cluster> best_;
};

}  // namespace

std::vector<Cluster> consensus_of(const std::vector<std::vector<Cluster>>& partitions,
                                  const std::vector<double>& sizes, double least_size) {
  if (partitions.size() == 1) return renumbered(partitions[0]);
  std::map<std::vector<Cluster>, Cluster> items;
  std::vector<std::vector<Cluster>> labels;
  std::vector<double> item_sizes;
  std::vector<Cluster> clusters;
  for (std::size_t node = 0; node < sizes.size(); ++node) {
    std::vector<Cluster> own(partitions.size());
    std::ranges::transform(partitions, own.begin(), [&](auto& each) { return each[node]; });
    const auto [at, is_new] = items.emplace(own, items.size());
    if (is_new) labels.push_back(std::move(own));
    item_sizes.resize(labels.size());
    item_sizes[at->second] += sizes[node];
    clusters.push_back(at->second);
  }
  AverageLinkage linkage(labels, std::move(item_sizes));
  for (std::size_t left = labels.size(); left > 1; --left) {
    const auto [kept, gone] = linkage.next(left == 2, least_size);
    if (kept == gone) break;
    linkage.merge(kept, gone);
    std::ranges::replace(clusters, gone, kept);
  }
  return renumbered(std::move(clusters));
}

std::vector<Cluster> renumbered(std::vector<Cluster> clusters) {
  std::map<Cluster, Cluster> numbers;
  for (Cluster& each : clusters) each = numbers.emplace(each, numbers.size()).first->second;
  return clusters;
}

}  // namespace tessom
