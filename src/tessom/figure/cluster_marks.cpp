#include "tessom/figure/cluster_marks.h"

#include <algorithm>
#include <string>

namespace tessom {
namespace {

// How many links lie between each unit and the edge of its cluster or of the map.
std::vector<double> depths_in_clusters(const Map& map) {
  const Lattice& lattice = map.lattice;
  std::size_t fullest = 0;
  for (Unit unit = 0; unit < lattice.units(); ++unit) {
    fullest = std::max(fullest, lattice.neighbours(unit).size());
  }
  std::vector<std::size_t> edge;
  for (Unit unit = 0; unit < lattice.units(); ++unit) {
    const auto is_own = [&](Unit other) { return map.clusters[other] == map.clusters[unit]; };
    const auto own = std::ranges::count_if(lattice.neighbours(unit), is_own);
    if (static_cast<std::size_t>(own) < fullest) edge.push_back(unit);
  }
  return lattice.links_from(edge);
}

}  // namespace

void draw_cluster_numbers(Svg& svg, const LatticeView& view, const Map& map) {
  const std::vector<double> depths = depths_in_clusters(map);
  std::vector<std::vector<Unit>> deepest(cluster_count(map.clusters));
  for (Unit unit = 0; unit < map.clusters.size(); ++unit) {
    std::vector<Unit>& own = deepest[map.clusters[unit]];
    if (!own.empty() && depths[unit] > depths[own[0]]) own.clear();
    if (own.empty() || depths[unit] == depths[own[0]]) own.push_back(unit);
  }
  const double radius = deepest.size() > 20 ? std::clamp(view.radius(), 7.0, 12.0) : 14;
  for (std::size_t cluster = 0; cluster < deepest.size(); ++cluster) {
    const Pixel at = view.centre(deepest[cluster][deepest[cluster].size() / 2]);
    svg.circle(at, radius, {"#1c2330", "#fff", 1.5});
    svg.text({at[0], at[1] + 0.38 * radius}, std::to_string(cluster),
             {.size = 1.05 * radius, .anchor = "middle", .bold = true, .colour = "#fff"});
  }
}

}  // namespace tessom
