#include "tessom/cluster/clustering.h"

#include "tessom/cluster/clusters.h"
#include "tessom/cluster/misfit.h"
#include "tessom/core/fail.h"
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

std::vector<std::string> set_clusters(Map& map, const Table& table, ClusterCount count,
                                      std::size_t threads) {
  map.clusters.clear();
  if (count == no_clusters) return {};
  const PlacedRows placed =
      prepare_and_place(map, table, {.runners_up = false, .threads = threads});
  return set_clusters(map, placed.rows, placed.placement, count);
}

std::vector<std::string> set_clusters(Map& map, const Prepared& rows, const Placement& placement,
                                      ClusterCount count) {
  map.clusters.clear();
  if (count == no_clusters) return {};
  map.clusters = find_clusters(map, rows, placement, count);
  const std::size_t found = cluster_count(map.clusters);
  if (found == count.value_or(found)) return {};
  return {fmt::format(
      "the map has {} and not {}, since {}", counted(found, "cluster"), *count,
      found < *count ? "no more linked units have rows" : "no links join that many pieces of it")};
}

std::vector<std::string> supply_outlier_baseline(Map& map, const Table& table,
                                                 std::size_t threads) {
  if (map.usual) return {};
  const Placement placement = place(map, table, {.runners_up = false, .threads = threads});
  if (placement.counted_rows() == 0) return {};
  map.usual = outlier_baseline(map, placement);
  return {"the model does not say how well its own rows fit, so misfit compares with these rows"};
}

}  // namespace tessom
