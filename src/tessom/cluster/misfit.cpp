#include "tessom/cluster/misfit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/cluster/row_sample.h"
#include "tessom/core/random.h"
#include "tessom/core/sorting.h"
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

constexpr std::size_t rows_for_a_median = 20'000;
constexpr double most_stray_share = 0.05;

// The median of the distinct distances, with no weights, since a heavy row or its many copies draw
// a prototype onto themselves. Where most still sit on their prototypes it is the mean, and where
// all do, 1.
double typical_distance_of(const Placement& placement) {
  std::vector<double> distances;
  for (const std::size_t row : sampled_rows(placement, rows_for_a_median)) {
    distances.push_back(placement.distances[row]);
  }
  std::ranges::sort(distances);
  distances.erase(std::unique(distances.begin(), distances.end()), distances.end());
  const double mean =
      std::reduce(distances.begin(), distances.end()) / static_cast<double>(distances.size());
  const double median = distances[(distances.size() - 1) / 2];
  const double typical = median > 1e-6 * mean ? median : mean;
  return std::isnormal(typical) ? typical : 1;
}

// The share of the weight that makes a group, and not a few outliers.
double least_group_share(std::size_t rows) {
  return std::clamp(0.7 / std::sqrt(static_cast<double>(rows)), 0.01, 0.1);
}

// Prototypes, each as often as its share of the hits says (systematic sampling).
Points prototypes_by_hits(const Map& map, const std::vector<double>& hits, std::size_t count) {
  const double step = std::accumulate(hits.begin(), hits.end(), 0.0) / static_cast<double>(count);
  std::vector<Unit> drawn;
  double passed = 0;
  for (Unit unit = 0; unit < hits.size(); ++unit) {
    passed += hits[unit];
    while ((static_cast<double>(drawn.size()) + 0.5) * step < passed) drawn.push_back(unit);
  }
  return map.points_of(drawn);
}

// A map whose columns are added up into a few, each with a random sign. That nearly keeps the
// distances between prototypes (feature hashing; Weinberger et al. 2009).
Map with_hashed_columns(const Map& map, std::size_t columns) {
  Map narrow = {map.lattice, Prototypes(map.lattice.units(), columns), {}, map.training};
  Random random(0);
  std::vector<float> signs(map.prototypes.columns());
  for (float& sign : signs) sign = random.below(2) == 0 ? -1 : 1;
  for (std::size_t unit = 0; unit < map.prototypes.rows(); ++unit) {
    const std::span<const float> values = map.prototypes.row(unit);
    float* const sums = narrow.prototypes.row(unit).data();
    for (std::size_t first = 0; first < values.size(); first += columns) {
      const std::size_t count = std::min(columns, values.size() - first);
      for (std::size_t k = 0; k < count; ++k) sums[k] += signs[first + k] * values[first + k];
    }
  }
  return narrow;
}

// The root mean square distance from each unit to the nearest tenth of the rows: the distance to a
// measure, of Chazal, Cohen-Steiner and Mérigot (2011).
std::vector<double> distances_to_rows(const Map& map, const std::vector<Unit>& units,
                                      const std::vector<double>& hits, std::size_t threads) {
  constexpr std::size_t block = 4096;
  constexpr std::size_t nearest = 20;
  if (constexpr std::size_t widest = 1024;
      map.preparation.is_sparse() && map.prototypes.columns() > widest) {
    return distances_to_rows(with_hashed_columns(map, widest), units, hits, threads);
  }
  const Points rows = prototypes_by_hits(map, hits, 10 * nearest);
  std::vector<double> found;
  while (found.size() < units.size()) {
    const auto some =
        std::span(units).subspan(found.size(), std::min(block, units.size() - found.size()));
    Matrix<double> all =
        map.geometry->distances({rows.values, rows.exact}, map.rows_of(some), threads);
    for (std::size_t i = 0; i < all.rows(); ++i) {
      const std::span<double> squares = all.row(i);
      for (double& each : squares) each = std::isnan(each) ? HUGE_VAL : each * each;
      select_rank(squares, nearest);
      std::ranges::sort(squares.first(nearest));
      found.push_back(std::sqrt(std::reduce(squares.begin(), squares.begin() + nearest) / nearest));
    }
  }
  return found;
}

// A rare kind of row gets units of its own, and then lies near its winner. So a unit that is over
// 1.5 times as far from the other rows as the median unit adds to its rows' misfits.
std::vector<double> remoteness_of(const Map& map, const std::vector<Unit>& units,
                                  const std::vector<double>& hits, std::size_t threads) {
  std::vector<double> found = distances_to_rows(map, units, hits, threads);
  std::vector<double> sorted = found;
  std::ranges::sort(sorted);
  const double median = sorted[sorted.size() / 2];
  for (double& each : found) {
    each = std::isnormal(median)
               ? std::round(100 * std::clamp(4 * (each / median - 1.5), 0.0, 6.0)) / 100
               : 0;
  }
  return found;
}

// For each unit, the hits of all the units that links of at most `longest` join it to.
std::vector<double> hits_within_reach(const std::vector<double>& hits,
                                      const std::vector<Link>& links,
                                      const std::vector<double>& lengths, double longest) {
  std::vector<Unit> parent(hits.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](Unit unit) {
    while (parent[unit] != unit) unit = parent[unit] = parent[parent[unit]];
    return unit;
  };
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (!(lengths[i] <= longest)) continue;
    const Unit root = root_of(links[i][0]);
    parent[root_of(links[i][1])] = root;
  }
  std::vector<double> totals(hits.size());
  for (Unit unit = 0; unit < hits.size(); ++unit) totals[root_of(unit)] += hits[unit];
  for (Unit unit = 0; unit < hits.size(); ++unit) totals[unit] = totals[root_of(unit)];
  return totals;
}

// A unit is a stray if long links cut it off with a few rows. If that makes strays of many rows,
// the links were not long for this map.
OutlierBaseline without_strays(const Map& map, const Placement& placement,
                               const std::vector<double>& hits) {
  OutlierBaseline usual = {typical_distance_of(placement), {}};
  const double total = std::accumulate(hits.begin(), hits.end(), 0.0);
  const double least = total * least_group_share(placement.counted_rows());
  const std::vector<Link> links = map.lattice.links();
  const std::vector<double> lengths = prototype_distances(map, links);
  std::vector<Weighed> used;
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (hits[links[i][0]] > 0) used.push_back({lengths[i]});
  }
  const double usual_link = std::fmax(weighted_median(std::move(used)), usual.distance);

  for (const double times : {2.5, 5.0, 10.0, 40.0}) {
    const std::vector<double> reached = hits_within_reach(hits, links, lengths, times * usual_link);
    double strays = 0;
    for (Unit unit = 0; unit < hits.size(); ++unit) {
      if (reached[unit] < least) {
        strays += hits[unit];
      } else if (hits[unit] > 0) {
        usual.units.push_back(unit);
      }
    }
    if (strays <= most_stray_share * total) return usual;
    usual.units.clear();
  }
  for (Unit unit = 0; unit < hits.size(); ++unit) {
    if (hits[unit] > 0) usual.units.push_back(unit);
  }
  return usual;
}

}  // namespace

OutlierBaseline outlier_baseline(const Map& map, const Placement& placement,
                                 const std::vector<double>& hits, std::size_t threads) {
  OutlierBaseline usual = without_strays(map, placement, hits);
  usual.remoteness = remoteness_of(map, usual.units, hits, threads);
  return usual;
}

}  // namespace tessom
