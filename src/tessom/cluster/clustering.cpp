#include "tessom/cluster/clustering.h"

#include "tessom/cluster/clusters.h"
#include "tessom/cluster/misfit.h"
#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"

namespace tessom {

ClusterCount parse_clusters(std::string_view text) {
  if (folded(text) == "auto") return {};
  if (folded(text) == "none") return no_clusters;
  const std::size_t count = parse_count(text).value_or(0);
  if (count < 1 || count > most_units) {
    fail("⟦clusters⟧ cannot be {}; it must be auto, none, or a number from 1 to {}", quote(text),
         most_units);
  }
  return count;
}

ClusterOptions ClusterOptions::for_sample(std::size_t sampled, std::size_t rows) const {
  if (!least_rows || sampled >= rows) return *this;
  return {count, divide_up(std::min(*least_rows, rows) * sampled, rows), threads};
}

std::vector<std::string> set_clusters(Map& map, const Table& table, ClusterCount count,
                                      std::size_t threads, std::optional<std::size_t> least_rows) {
  map.clusters.clear();
  if (count == no_clusters) return {};
  const PlacedRows placed =
      prepare_and_place(map, table, {.runners_up = false, .threads = threads});
  return set_clusters(map, placed.rows, placed.placement, {count, least_rows, threads});
}

std::vector<std::string> set_clusters(Map& map, const Prepared& rows, const Placement& placement,
                                      const ClusterOptions& options) {
  map.clusters.clear();
  if (options.count == no_clusters) return {};
  map.clusters = find_clusters(map, rows, placement, options);
  const std::size_t found = cluster_count(map.clusters);
  const std::size_t wanted = options.count.value_or(found);
  if (found == wanted) return {};
  return {fmt::format("the map has {} and not {}, since {}", counted(found, "cluster"), wanted,
                      options.least_rows ? "a further one would be smaller than ⟦min-cluster⟧"
                                         : "too few of its units have rows")};
}

std::vector<std::string> supply_outlier_baseline(Map& map, const Table& table,
                                                 std::size_t threads) {
  if (map.usual) return {};
  const Placement placement = place(map, table, {.runners_up = false, .threads = threads});
  if (placement.counted_rows() == 0) return {};
  map.usual = outlier_baseline(map, placement, placement.hits(map.lattice.units()), threads);
  return {"the model does not say how well its own rows fit, so misfit compares with these rows"};
}

}  // namespace tessom
