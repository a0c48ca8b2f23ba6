#include "tessom/cluster/stability.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "tessom/cluster/agreement.h"
#include "tessom/cluster/cluster_space.h"
#include "tessom/cluster/clusters.h"
#include "tessom/cluster/row_sample.h"
#include "tessom/cluster/variance_shares.h"
#include "tessom/core/parallel.h"
#include "tessom/core/random.h"
#include "tessom/geometry/geometry.h"
#include "tessom/lattice/grid.h"
#include "tessom/lattice/sizing.h"
#include "tessom/train/train.h"

namespace tessom {
namespace {

constexpr std::size_t resample_count = 20;
constexpr std::size_t shuffle_count = 4;
constexpr std::size_t least_tested_rows = 12;

// Trains a new map by the batch rule, and gives each row's cluster on it.
class Retrial {
 public:
  Retrial(const Map& map, std::size_t rows)
      : lattice_(lattice_for_rows(map, rows)),
        training_({.epochs = 30, .metric = map.training.metric, .threads = 1}),
        scaling_(map.preparation.scaling),
        count_(cluster_count(map.clusters)) {}

  std::vector<Cluster> operator()(const Prepared& rows) const {
    const Map map = {
        lattice_, train(rows.samples(), lattice_, training_), {.scaling = scaling_}, training_};
    const Placement placement = place(map, rows, {.runners_up = false, .threads = 1});
    const std::vector<Cluster> of_unit = find_clusters(map, rows, placement, count_);
    std::vector<Cluster> of_row;
    for (const Unit unit : placement.winners) of_row.push_back(unit == no_unit ? 0 : of_unit[unit]);
    return of_row;
  }

 private:
  // A sample would leave most units of a large map empty.
  static Lattice lattice_for_rows(const Map& map, std::size_t rows) {
    const auto usual = static_cast<std::size_t>(5 * std::sqrt(static_cast<double>(rows)));
    if (map.lattice.units() <= 3 * usual / 2) return map.lattice;
    return grid(shape_near(LatticeKind::hexagonal, Wrap::none, usual, 1.5));
  }

  Lattice lattice_;
  Training training_;
  Scaling scaling_;
  std::size_t count_;
};

// Paths are too slow to train on twenty times, so places are taken as the clustering takes them.
Prepared as_points(const ClusterSpace& space, Prepared rows, const std::vector<Unit>& winners) {
  Matrix<float> points(winners.size(), space.dimensions());
  std::vector<double> point(space.dimensions());
  for (std::size_t i = 0; i < winners.size(); ++i) {
    space.locate(rows.values.row(i), winners[i], point);
    std::ranges::transform(point, points.row(i).begin(),
                           [](double value) { return static_cast<float>(value); });
  }
  rows.values = std::move(points);
  return rows;
}

// A row that is drawn twice weighs twice, so that no test mistakes its copies for a group.
Prepared bootstrapped(const Prepared& rows, std::uint64_t seed) {
  Prepared drawn = {rows.values, std::vector<double>(rows.values.rows()), {}};
  Random random(seed);
  for (std::size_t draw = 0; draw < drawn.weights.size(); ++draw) {
    const std::size_t row = random.below(drawn.weights.size());
    drawn.weights[row] += rows.weights.empty() ? 1 : rows.weights[row];
  }
  return drawn;
}

// The dimensions of one column's categories move together.
Prepared with_shuffled_columns(const Prepared& rows, const std::vector<std::size_t>& column_of,
                               std::uint64_t seed) {
  Prepared shuffled = rows;
  Random random(seed);
  std::vector<std::size_t> order(rows.values.rows());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t k = 0; k < column_of.size(); ++k) {
    if (k == 0 || column_of[k] != column_of[k - 1]) random.shuffle(order);
    for (std::size_t i = 0; i < order.size(); ++i) shuffled.values(i, k) = rows.values(order[i], k);
  }
  return shuffled;
}

double share_between(const Prepared& rows, const std::vector<Cluster>& clusters) {
  Variance all;
  for (const Variance& each : variances_by_group(rows, clusters)) all += each;
  return all.share();
}

void find_those_apart(const Map& map, const ClusterSpace& space, Stability& stability) {
  std::set<std::array<Cluster, 2>> borders;
  for (const auto& [a, b] : map.lattice.links()) {
    const auto [low, high] = std::minmax(map.clusters[a], map.clusters[b]);
    if (low != high && low < stability.clusters.size()) borders.insert({low, high});
  }
  for (Stability::OfCluster& each : stability.clusters) each.stands_apart = each.thins_out = true;
  for (const std::array<Cluster, 2>& pair : borders) {
    const auto side_of = [&](Unit unit) {
      return static_cast<int>(std::ranges::find(pair, map.clusters[unit]) - pair.begin());
    };
    const Separation found = space.separation(side_of);
    if (found.is_clear()) continue;
    for (const Cluster cluster : pair) {
      if (cluster >= stability.clusters.size()) continue;
      stability.clusters[cluster].stands_apart = false;
      stability.clusters[cluster].thins_out &= found.is_slight() || found.is_deep();
    }
  }
}

void add_resample(const Prepared& rows, const std::vector<Cluster>& own,
                  const std::vector<Cluster>& found, Stability& stability) {
  // The clusters that are not described count as one.
  const std::size_t described = stability.clusters.size();
  Matrix<double> shared(described + 1, cluster_count(found));
  for (std::size_t i = 0; i < own.size(); ++i) {
    shared(std::min<std::size_t>(own[i], described), found[i]) +=
        rows.weights.empty() ? 1 : rows.weights[i];
  }
  stability.agreement += adjusted_rand_index(shared, own.size()) / resample_count;
  for (std::size_t cluster = 0; cluster < described; ++cluster) {
    stability.clusters[cluster].recovery += best_overlap(shared, cluster) / resample_count;
  }
}

}  // namespace

// Among few rows chance itself varies more.
bool Stability::beats_chance() const {
  const double margin = 0.15 + 2 / std::sqrt(static_cast<double>(rows));
  return explained > explained_by_chance * (1 + margin * (1 - explained_by_chance)) &&
         1 - explained < (1 - explained_by_chance) * (1 - margin * explained_by_chance);
}

bool Stability::is_stable(std::size_t cluster) const {
  const OfCluster& own = clusters[cluster];
  return own.comes_back() && (own.stands_apart || (own.thins_out && beats_chance()));
}

std::size_t Stability::stable_clusters() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < clusters.size(); ++i) count += is_stable(i) ? 1 : 0;
  return count;
}

Stability stability_of(const Map& map, const PlacedRows& placed, std::size_t threads) {
  const std::vector<std::size_t> chosen =
      sampled_rows(placed.placement, enough_rows(placed.rows.values.columns()));
  const std::size_t count = cluster_count(map.clusters);
  Stability stability = {.rows = chosen.size()};
  stability.clusters.resize(std::min(count, most_described_clusters));
  if (count < 2 || chosen.size() < least_tested_rows) return stability;

  std::vector<Unit> winners;
  std::vector<Cluster> own;
  for (const std::size_t row : chosen) {
    winners.push_back(placed.placement.winners[row]);
    own.push_back(map.clusters[winners.back()]);
  }
  const ClusterSpace space(map, placed.rows, placed.placement);
  find_those_apart(map, space, stability);
  const Prepared sample = rows_at(placed.rows, chosen);
  const auto to_train_on = [&](const Prepared& rows) {
    return map.geometry->has_means() ? rows : as_points(space, rows, winners);
  };
  const Prepared rows = to_train_on(sample);
  stability.explained = share_between(rows, own);

  const Retrial retrial(map, chosen.size());
  const std::vector<std::size_t> column_of = columns_of_dimensions(map.preparation);
  std::vector<std::vector<Cluster>> found(resample_count);
  std::vector<double> by_chance(shuffle_count);
  parallel_for(resample_count + shuffle_count, 1, threads, [&](std::size_t trial, std::size_t) {
    if (trial < resample_count) {
      found[trial] = retrial(bootstrapped(rows, trial));
    } else {
      const Prepared shuffled = to_train_on(with_shuffled_columns(sample, column_of, trial));
      by_chance[trial - resample_count] = share_between(shuffled, retrial(shuffled));
    }
  });
  stability.resamples = resample_count;
  for (const std::vector<Cluster>& each : found) add_resample(rows, own, each, stability);
  for (const double share : by_chance) stability.explained_by_chance += share / shuffle_count;
  // A single column is the same when shuffled, so any difference is the luck of the training.
  if (column_of.back() == column_of.front()) stability.explained_by_chance = stability.explained;
  return stability;
}

}  // namespace tessom
