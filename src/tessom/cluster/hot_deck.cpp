#include "tessom/cluster/hot_deck.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/parallel.h"
#include "tessom/core/samples.h"
#include "tessom/search/matrix_product.h"
#include "tessom/search/metric.h"
#include "tessom/search/neighbours.h"

namespace tessom {
namespace {

constexpr std::size_t most_pooled_nodes = 64;
constexpr double weight_of_prototype = 1e-3;  // It stands in where no value is known.

// Of the rows from their prototypes, as if no value were missing.
double mean_squared_error(const RowCloud& cloud, const Matrix<float>& prototypes) {
  double squares = 0;
  for (std::size_t i = 0; i < cloud.winners.size(); ++i) {
    const std::span<const float> prototype = prototypes.row(cloud.winners[i]);
    for (std::size_t k = 0; k < prototype.size(); ++k) {
      const double error = double{cloud.points(i, k)} - prototype[k];
      if (!std::isnan(error)) squares += error * error;
    }
  }
  return squares * static_cast<double>(prototypes.columns()) /
         static_cast<double>(known_columns(cloud.points.values()));
}

}  // namespace

LocalMeans::LocalMeans(const RowCloud& cloud, const Matrix<float>& prototypes,
                       std::size_t threads) {
  std::vector<Unit> units = cloud.winners;
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  for (const Unit winner : cloud.winners) {
    nodes_.push_back(static_cast<Unit>(std::ranges::lower_bound(units, winner) - units.begin()));
  }
  prototypes_ = rows_at(prototypes, units);
  pools_.resize(units.size());

  const double variance = std::fmax(mean_squared_error(cloud, prototypes), 1e-60);
  const Matrix<float> points = transposed(prototypes_);
  const PointRun all = {0, units.size()};
  parallel_for(units.size(), 32, threads, [&](std::size_t first, std::size_t last) {
    const Matrix<Unit> near = nearest_points(points, {&all, 1}, {first, last}, most_pooled_nodes);
    for (std::size_t node = first; node < last; ++node) {
      pools_[node].push_back({static_cast<Unit>(node), 1});
      for (const Unit other : near.row(node - first)) {
        const double apart =
            distance(Metric::euclidean, prototypes_.row(node), prototypes_.row(other));
        pools_[node].push_back({other, std::exp(-apart * apart / (2 * variance))});
      }
    }
  });
}

std::vector<float> LocalMeans::of(std::span<const float> column, std::size_t k) const {
  std::vector<double> sums(pools_.size());
  std::vector<double> counts(sums.size());
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (std::isnan(column[i])) continue;
    sums[nodes_[i]] += column[i];
    ++counts[nodes_[i]];
  }
  std::vector<float> of_node(sums.size());
  for (std::size_t node = 0; node < of_node.size(); ++node) {
    double sum = weight_of_prototype * prototypes_(node, k);
    double count = weight_of_prototype;
    for (const auto& [other, weight] : pools_[node]) {
      sum += weight * sums[other];
      count += weight * counts[other];
    }
    of_node[node] = static_cast<float>(sum / count);
  }
  std::vector<float> means(column.size());
  std::ranges::transform(nodes_, means.begin(), [&](Unit node) { return of_node[node]; });
  return means;
}

void fill_missing(std::span<float> column, std::span<const float> local_means, Random& random) {
  std::vector<float> residuals;
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (!std::isnan(column[i])) residuals.push_back(column[i] - local_means[i]);
  }
  if (residuals.empty()) residuals = {0};
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (!std::isnan(column[i])) continue;
    column[i] = local_means[i] + residuals[random.below(residuals.size())];
  }
}

}  // namespace tessom
