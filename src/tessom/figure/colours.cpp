#include "tessom/figure/colours.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace tessom {
namespace {

using Rgb = unsigned;

constexpr std::array<Rgb, group_colour_count> group_colours = {
    0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0x3d8bc4,
    0xd55e00, 0xb3a2e8, 0x999933, 0xc45fb5, 0x99ddcc, 0xffaabb};

std::string colour_along(std::span<const Rgb> stops, double share) {
  const double along =
      (share > 0 ? std::min(share, 1.0) : 0) * static_cast<double>(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(along), stops.size() - 2);
  const auto channel = [&](unsigned shift) {
    return std::lround(std::lerp((stops[below] >> shift) & 0xFFU,
                                 (stops[below + 1] >> shift) & 0xFFU,
                                 along - static_cast<double>(below)));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(16), channel(8), channel(0));
}

}  // namespace

std::string shade(double share) {
  return colour_along(std::array<Rgb, 4>{0xf6f8fa, 0xb4c3d6, 0x60769c, 0x182242}, share);
}

std::string heat(double share) {
  return colour_along(
      std::array<Rgb, 6>{0xfbf7cd, 0xbfe3ad, 0x68bfb0, 0x2f8fb3, 0x2a5599, 0x1d2160}, share);
}

std::string diverging(double share) {
  return colour_along(std::array<Rgb, 5>{0x2468a8, 0xa9cfe6, 0xf5f5f5, 0xf7bd9c, 0xb93a26}, share);
}

std::string group_colour(std::size_t group) {
  return fmt::format("#{:06x}", group_colours.at(group % group_colour_count));
}

std::string pale_colour(std::size_t group, double paleness) {
  return colour_along(std::array<Rgb, 2>{group_colours.at(group % group_colour_count), 0xffffff},
                      paleness);
}

int colour_difference(std::size_t a, std::size_t b) {
  int square = 0;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const int off = static_cast<int>((group_colours.at(a) >> shift) & 0xFFU) -
                    static_cast<int>((group_colours.at(b) >> shift) & 0xFFU);
    square += off * off;
  }
  return square;
}

}  // namespace tessom
