#include "tessom/cluster/ward.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

namespace tessom {
namespace {

// A node's mean, weight and neighbours are kept in the place of one of its points.
class WardForest {
 public:
  WardForest(Matrix<double> points, std::vector<double> weights, const std::vector<Link>& links)
      : means_(std::move(points)),
        weights_(std::move(weights)),
        neighbours_(weights_.size()),
        place_(weights_.size()) {
    std::iota(place_.begin(), place_.end(), 0);
    parent_ = place_;
    for (const auto& [a, b] : links) {
      neighbours_[a].push_back(b);
      neighbours_[b].push_back(a);
      offer(a, b);
    }
  }

  std::vector<Merge> merge_all() {
    std::vector<Merge> merges;
    while (!offers_.empty()) {
      const auto [cost, a, b] = offers_.top();
      offers_.pop();
      if (parent_[a] != a || parent_[b] != b) continue;
      merges.push_back({a, b, cost});
      join(a, b);
    }
    return merges;
  }

 private:
  using Offer = std::tuple<double, Unit, Unit>;

  void offer(Unit a, Unit b) {
    const auto first = means_.row(place_[a]);
    const auto second = means_.row(place_[b]);
    double square = 0;
    for (std::size_t k = 0; k < first.size(); ++k) square += std::pow(first[k] - second[k], 2);
    offers_.emplace(square / (1 / weights_[place_[a]] + 1 / weights_[place_[b]]), a, b);
  }

  Unit root_of(Unit node) {
    while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
    return node;
  }

  void join(Unit a, Unit b) {
    const auto node = static_cast<Unit>(parent_.size());
    const Unit kept = place_[a];
    const Unit freed = place_[b];
    parent_[a] = parent_[b] = node;
    parent_.push_back(node);
    place_.push_back(kept);

    weights_[kept] += weights_[freed];
    for (std::size_t k = 0; k < means_.columns(); ++k) {
      means_(kept, k) += (means_(freed, k) - means_(kept, k)) * weights_[freed] / weights_[kept];
    }
    std::vector<Unit>& around = neighbours_[kept];
    for (const Unit other : std::exchange(neighbours_[freed], {})) around.push_back(other);
    for (Unit& other : around) other = root_of(other);
    std::ranges::sort(around);
    around.erase(std::unique(around.begin(), around.end()), around.end());
    std::erase(around, node);
    for (const Unit other : around) offer(other, node);
  }

  Matrix<double> means_;
  std::vector<double> weights_;
  std::vector<std::vector<Unit>> neighbours_;
  std::vector<Unit> place_;
  std::vector<Unit> parent_;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
};

}  // namespace

std::vector<Merge> ward_merges(Matrix<double> points, std::vector<double> weights,
                               const std::vector<Link>& links) {
  return WardForest(std::move(points), std::move(weights), links).merge_all();
}

}  // namespace tessom
