#include "tessom/geo/horizon.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace tessom::geo {
namespace {

// Far more than the rounding of a bearing.
constexpr double blur = 1e-6;

// The upper half of a float that is no less than the value, if `direction` is 1, or else no more.
std::uint16_t halved(double value, double direction) {
  const double rounded = value + direction * (std::abs(value) / 127 + 1e-30);
  const double limit = direction * endless;
  const auto narrow = static_cast<float>(std::abs(value) < 1e30 ? rounded : limit);
  return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(narrow) >> 16U);
}

}  // namespace

struct Horizon::Bounds {
  std::array<double, 4 * bins_per_quarter> nearest;
  std::array<double, 4 * bins_per_quarter> furthest;
};

Horizon::Horizon(const Mesh& mesh, const Site& site, const View& view)
    : compass_(mesh.surface(), site.at, std::abs(site.at.x) < 0.9 ? Vec{1, 0, 0} : Vec{0, 1, 0}),
      up_(cross(compass_.ahead, compass_.left)),
      bins_(4 * bins_per_quarter) {
  Bounds bounds = {};
  bounds.nearest.fill(antipode);
  bounds.furthest.fill(endless);
  const auto in_axes = [&](Index vertex) {
    const Vec offset = mesh.point(vertex) - site.at;
    return Vec{dot(offset, compass_.ahead), dot(offset, compass_.left),
               dot(mesh.point(vertex), up_)};
  };
  bool is_sound = site.location.on == Location::On::face;
  const auto bearing_to = [&](Index vertex) {
    const Vec at = in_axes(vertex);
    const double size = std::abs(at.x) + std::abs(at.y);
    is_sound = is_sound && at.z > antipode * size;
    return bearing_of(at.x / size, at.y);
  };
  for (const auto& [edge, cone] : view.ends) {
    const double first = bearing_to(cone.right) - blur;
    const double last = bearing_to(cone.left) + blur;
    if (!is_sound) break;
    // With no wall, sight stops at the antipode.
    const Vec from = mesh.is_wall(edge) ? in_axes(mesh.start(edge)) : Vec{};
    const Vec to = mesh.is_wall(edge) ? in_axes(mesh.end(edge)) : Vec{};
    add_wall(from, to, first + 4, last + (last < first ? 8 : 4), bounds);
  }
  if (!is_sound) {
    bounds.nearest.fill(endless);
    bounds.furthest.fill(-endless);
  }
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    bins_[bin] = {halved(bounds.nearest[bin], 1), halved(bounds.furthest[bin], -1)};
  }
}

// The wall is in the compass's axes. The bearings are above 0, and may go round more than once.
void Horizon::add_wall(const Vec& from, const Vec& to, double first, double last, Bounds& bounds) {
  const Vec normal = cross(from, to);
  const double from_size = std::abs(from.x) + std::abs(from.y);
  const double to_size = std::abs(to.x) + std::abs(to.y);
  // The axes of a point past the globe's rim are rounded as if it were further out.
  const double rounding =
      1e-14 * (from_size + std::max(-from.z, 0.0)) * (to_size + std::max(-to.z, 0.0));
  const bool is_edge_on = normal.z <= 2 * rounding;
  const double scale = is_edge_on ? 0 : -1 / normal.z;
  const double error = (2 * rounding * -scale + blur) * (std::abs(normal.x) + std::abs(normal.y)) +
                       1e-14 * (from_size * std::abs(to.z) + to_size * std::abs(from.z));
  const double slack = is_edge_on ? endless : error * -scale;
  const auto nearness_at = [&](double bearing) {
    const double turn = bearing - 4 * static_cast<int>(bearing / 4) - 2;
    const double x = 1 - std::abs(turn);
    return (normal.x * x + normal.y * std::copysign(1 - std::abs(x), turn)) * scale;
  };

  double before = nearness_at(first);
  for (auto bin = static_cast<int>(first * bins_per_quarter); bin <= last * bins_per_quarter;
       ++bin) {
    const double after = nearness_at(std::min(last, (bin + 1.0) / bins_per_quarter));
    const std::size_t at = static_cast<std::size_t>(bin) % (4 * bins_per_quarter);
    const double nearest = from == Vec{} ? antipode : std::max(before, after) + slack;
    bounds.nearest[at] = std::max(bounds.nearest[at], nearest);
    bounds.furthest[at] = std::min(bounds.furthest[at], std::min(before, after) - slack);
    before = after;
  }
}

}  // namespace tessom::geo
