#include "tessom/cluster/findings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/cluster/agreement.h"
#include "tessom/cluster/row_sample.h"

namespace tessom {
namespace {

constexpr std::size_t most_unusual_rows = 8;

ClassMatch match_of(const Classes& classes, const Map& map, const Placement& placement) {
  std::size_t rows = 0;
  for (std::size_t row = 0; row < classes.of_row.size(); ++row) {
    rows += classes.of_row[row] != Classes::none && placement.counts(row) ? 1 : 0;
  }
  ClassMatch match = {classes.shared_with(placement, cluster_count(map.clusters), map.clusters)};
  if (rows > 1) match.agreement = adjusted_rand_index(match.shared, rows);
  return match;
}

void count_misfits(const Placement& placement, Findings& findings) {
  std::vector<double> misfits = placement.misfits;
  std::erase_if(misfits, [](double misfit) { return std::isnan(misfit); });
  if (misfits.empty()) return;
  const auto middle = misfits.begin() + static_cast<std::ptrdiff_t>(misfits.size() / 2);
  std::nth_element(misfits.begin(), middle, misfits.end());
  findings.median_misfit = *middle;
  for (const double misfit : misfits) findings.far_rows += misfit > far_misfit ? 1 : 0;
}

// Those with no rows, or with next to none for their share of the map.
std::size_t deserted_clusters(const Map& map, const Placement& placement) {
  const std::vector<double> hits = placement.hits(map.lattice.units());
  const double total = std::reduce(hits.begin(), hits.end());
  std::vector<double> of_rows(cluster_count(map.clusters));
  std::vector<double> of_units(of_rows.size());
  for (std::size_t unit = 0; unit < hits.size(); ++unit) {
    of_rows[map.clusters[unit]] += hits[unit] / total;
    of_units[map.clusters[unit]] += 1 / static_cast<double>(hits.size());
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < of_rows.size(); ++i) {
    count += of_rows[i] <= (of_units[i] < 0.1 ? 0 : of_units[i] / 20) ? 1 : 0;
  }
  return count;
}

}  // namespace

Findings findings_of(const Map& map, const Table& table, std::size_t threads) {
  PlacedRows placed = prepare_and_place(map, table, {.threads = threads, .misfits = true});
  Findings findings = {.labels = RowLabels::for_report(map, table),
                       .errors = errors_of(map.lattice, placed.placement)};
  const std::vector<std::size_t> sample =
      sampled_rows(placed.placement, 4 * enough_rows(placed.rows.numbers_per_row()));
  findings.sampled_rows = sample.size();
  findings.has_terms = placed.rows.sparse.has_value();
  // Fields are told by a picture of each unit, and not by their clusters or cell by cell.
  const bool has_features = !map.preparation.is_relational() && !map.preparation.fields;
  count_misfits(placed.placement, findings);
  if (!map.clusters.empty() && !map.preparation.fields) {
    findings.deserted_clusters = deserted_clusters(map, placed.placement);
    if (findings.deserted_clusters == 0 && !findings.is_off_map()) {
      findings.stability = stability_of(map, placed, threads);
      if (findings.stability.is_continuum() && has_features) {
        findings.trend = trend_of(map, table, placed);
      }
    }
    const std::size_t described = std::min(cluster_count(map.clusters), most_described_clusters);
    findings.clusters = cluster_profiles(map, table, placed, sample, described, threads);
    for (const Classes& classes : findings.labels.classes()) {
      findings.matches.push_back(match_of(classes, map, placed.placement));
    }
  }
  if (has_features) findings.ranking = shaping_columns(map, placed, sample);
  findings.unusual = unusual_rows(map, table, placed, most_unusual_rows);
  findings.placement = std::move(placed.placement);
  return findings;
}

}  // namespace tessom
