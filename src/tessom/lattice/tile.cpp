#include "tessom/lattice/tile.h"

#include <algorithm>
#include <cmath>

#include "tessom/lattice/tiling.h"

namespace tessom {

// A tile is its unit's Voronoi cell in the endless tiling: each link crosses one side, at right
// angles and half way. So a corner is where the sides of two successive links meet.
std::vector<Point> tile(const Shape& shape, std::size_t unit) {
  const Tiling tiling = tiling_of(shape);
  const auto column = static_cast<std::ptrdiff_t>(unit % shape.sides[0]);
  const auto row = static_cast<std::ptrdiff_t>(unit / shape.sides[0] % shape.sides[1]);
  const std::size_t layer = unit / (shape.sides[0] * shape.sides[1]);
  const Point centre = tiling.position(column, row);

  std::vector<Point> links;
  for (std::ptrdiff_t step = 0; step < 9; ++step) {
    const Point other = tiling.position(column + step % 3 - 1, row + step / 3 - 1);
    const Point link = {other[0] - centre[0], other[1] - centre[1], 0};
    if (std::abs(std::hypot(link[0], link[1]) - 1) < lattice_tolerance) links.push_back(link);
  }
  std::ranges::sort(links, {}, [](const Point& link) { return std::atan2(link[1], link[0]); });

  std::vector<Point> corners;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Point& a = links[i];
    const Point& b = links[(i + 1) % links.size()];
    const double along = 0.5 / (1 + a[0] * b[0] + a[1] * b[1]);
    corners.push_back({centre[0] + along * (a[0] + b[0]), centre[1] + along * (a[1] + b[1]),
                       static_cast<double>(layer)});
  }
  return corners;
}

}  // namespace tessom
