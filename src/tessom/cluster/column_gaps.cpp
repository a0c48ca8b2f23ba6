#include "tessom/cluster/column_gaps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/cluster/row_sample.h"
#include "tessom/core/text.h"
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

double squares_about_mean(std::span<const double> values) {
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

}  // namespace

double share_within_runs(std::span<const double> values) {
  const std::size_t reach = 8 + values.size() / 100;
  double within = 0;
  std::size_t start = 0;
  for (std::size_t i = reach + 1; i + reach < values.size(); ++i) {
    const double below = values[i - 1] - values[i - 1 - reach];
    const double above = values[i + reach] - values[i];
    const double gap_width = values[i] - values[i - 1];
    if (std::min(below, above) <= gap_width / 1000 || gap_width <= below + above) continue;
    within += squares_about_mean(values.subspan(start, i - start));
    start = i;
  }
  if (start == 0) return 1;
  return (within + squares_about_mean(values.subspan(start))) / squares_about_mean(values);
}

std::vector<std::string> notes_on_missed_gaps(const Map& map, const Prepared& rows,
                                              const Placement& placement) {
  if (map.clusters.empty() || !map.geometry->has_means() || map.preparation.is_of_counts()) {
    return {};
  }
  const std::vector<std::size_t> sample =
      sampled_rows(placement, enough_rows(rows.values.columns()));
  std::vector<std::string> missed;
  std::size_t dimension = 0;
  for (const Feature& feature : map.preparation.features) {
    if (feature.is_constant) continue;
    const std::size_t k = dimension++;
    std::vector<double> all;
    std::vector<std::vector<double>> by_cluster(cluster_count(map.clusters));
    for (const std::size_t row : sample) {
      if (std::isnan(rows.values(row, k))) continue;
      all.push_back(rows.values(row, k));
      by_cluster[map.clusters[placement.winners[row]]].push_back(all.back());
    }
    std::ranges::sort(all);
    const double within_runs = share_within_runs(all);
    if (within_runs > 0.1) continue;
    double within_clusters = 0;
    for (const std::vector<double>& own : by_cluster) within_clusters += squares_about_mean(own);
    if (within_clusters > 3 * within_runs * squares_about_mean(all)) {
      missed.push_back(feature.column);
    }
  }
  if (missed.empty()) return {};
  return {"the clusters do not follow the clear gaps in " + abridged(missed) +
          "; to make them, try ⟦column-weights⟧ " + shell_word(printable(missed[0], 200) + "=10")};
}

}  // namespace tessom
