// How far a point can see in each direction, as a depth buffer. It says for most points whether
// they are in sight, with no walk through the mesh.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tessom/geo/compass.h"
#include "tessom/geo/mesh.h"

namespace tessom::geo {

enum class Visibility : std::uint8_t { unsure, visible, hidden };

class Horizon {
 public:
  static constexpr std::size_t bytes = 1024;

  // `view` is what Mesh::look_around() found at the site.
  Horizon(const Mesh& mesh, const Site& site, const View& view);

  Visibility visibility_of(const Vec& at) const {
    const Vec offset = at - compass_.eye;
    const double x = dot(offset, compass_.ahead);
    const double y = dot(offset, compass_.left);
    const double scale = 1 / (std::abs(x) + std::abs(y) + 1e-200);
    const double nearness = dot(at, up_) * scale;
    const Bin bin = bins_[bin_of(bearing_of(x * scale, y))];
    const auto is_visible = static_cast<int>(nearness > widened(bin.nearest));
    const int is_hidden =
        static_cast<int>(nearness < widened(bin.furthest)) & static_cast<int>(nearness > antipode);
    return static_cast<Visibility>(is_visible + 2 * (is_hidden & ~is_visible));  // With no branch.
  }

 private:
  // The bounds on the nearness of the walls. With the point at (x, y, z) in the compass's axes, its
  // nearness is z / (|x| + |y|), which is linear in the bearing along any wall.
  struct Bin {
    std::uint16_t nearest;
    std::uint16_t furthest;
  };
  struct Bounds;

  // A bound is kept as the upper half of a float.
  static float widened(std::uint16_t half) {
    return std::bit_cast<float>(std::uint32_t{half} << 16U);
  }

  static constexpr std::size_t bins_per_quarter = bytes / sizeof(Bin) / 4;
  static constexpr double antipode = -1e6;  // Beyond this nearness a bearing is mostly rounding.

  // From 0 to 4, anticlockwise from straight behind. `ahead` is x / (|x| + |y|).
  static double bearing_of(double ahead, double y) { return 2 + std::copysign(1 - ahead, y); }
  static std::size_t bin_of(double bearing) {
    return static_cast<unsigned>(bearing * bins_per_quarter) % (4 * bins_per_quarter);
  }

  static void add_wall(const Vec& from, const Vec& to, double first, double last, Bounds& bounds);

  Compass compass_;
  Vec up_;
  std::vector<Bin> bins_;
};

}  // namespace tessom::geo
