#include "tessom/cluster/misfit.h"

#include <cmath>
#include <numeric>

#include "tessom/cluster/cluster_tree.h"
#include "tessom/cluster/row_sample.h"

namespace tessom {
namespace {

constexpr std::size_t rows_for_a_median = 20'000;
constexpr double most_stray_share = 0.05;

// The median. Where most rows sit on their prototypes it is the mean, and where all do, 1.
double typical_distance_of(const Placement& placement) {
  std::vector<Weighed> distances;
  double sum = 0;
  double total = 0;
  for (const std::size_t row : sampled_rows(placement, rows_for_a_median)) {
    distances.push_back({placement.distances[row], placement.weight(row)});
    sum += placement.distances[row] * placement.weight(row);
    total += placement.weight(row);
  }
  const double median = weighted_median(std::move(distances));
  const double typical = median > 1e-6 * sum / total ? median : sum / total;
  return std::isnormal(typical) ? typical : 1;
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

}  // namespace

OutlierBaseline outlier_baseline(const Map& map, const Placement& placement) {
  return outlier_baseline(map, placement, placement.hits(map.lattice.units()));
}

// A unit is a stray if long links cut it off with a few rows. If that makes strays of many rows,
// the links were not long for this map.
OutlierBaseline outlier_baseline(const Map& map, const Placement& placement,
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

}  // namespace tessom
