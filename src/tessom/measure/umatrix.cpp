#include "tessom/measure/umatrix.h"

#include <algorithm>
#include <cmath>

namespace tessom {

std::vector<double> umatrix(const Map& map) {
  const std::vector<Link> links = map.lattice.links();
  const std::vector<double> lengths = prototype_distances(map, links);
  std::vector<double> heights(map.lattice.units());
  std::vector<double> counts(heights.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (std::isnan(lengths[i])) continue;  // No path joins the two prototypes.
    for (const Unit unit : links[i]) {
      heights[unit] += lengths[i];
      ++counts[unit];
    }
  }
  for (std::size_t unit = 0; unit < heights.size(); ++unit) {
    if (counts[unit] > 0) heights[unit] /= counts[unit];
  }
  return heights;
}

double darkest_height(std::vector<double> heights) {
  std::ranges::sort(heights);
  const double high = 1.5 * heights[heights.size() * 95 / 100];
  return high > heights.front() ? std::min(high, heights.back()) : heights.back();
}

}  // namespace tessom
