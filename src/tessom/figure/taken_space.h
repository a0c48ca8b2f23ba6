// Keeps the names in a picture from covering one another.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "tessom/figure/svg.h"

namespace tessom {

class TakenSpace {
 public:
  TakenSpace(Pixel corner, Pixel size)
      : least_(corner), greatest_{corner[0] + size[0], corner[1] + size[1]} {}

  // The nearest place for a box that reaches `half` to each side.
  Pixel within(Pixel centre, Pixel half = {}) const {
    for (const std::size_t axis : {0U, 1U}) {
      centre[axis] =
          std::max(std::min(centre[axis], greatest_[axis] - half[axis]), least_[axis] + half[axis]);
    }
    return centre;
  }

  // False if the box would leave the picture or touch an earlier one.
  bool is_free(Pixel centre, Pixel half) const {
    const auto touches = [&](const std::pair<Pixel, Pixel>& other) {
      return std::abs(other.first[0] - centre[0]) < other.second[0] + half[0] &&
             std::abs(other.first[1] - centre[1]) < other.second[1] + half[1];
    };
    return within(centre, half) == centre && std::ranges::none_of(boxes_, touches);
  }

  // Only if it is free.
  bool take(Pixel centre, Pixel half) {
    if (!is_free(centre, half)) return false;
    reserve(centre, half);
    return true;
  }

  void reserve(Pixel centre, Pixel half) { boxes_.emplace_back(centre, half); }

  // A box may lie on a line, but is better off it.
  void add_line(Pixel from, Pixel to) { lines_.emplace_back(from, to); }

  double lines_through(Pixel centre, Pixel half) const {
    return static_cast<double>(std::ranges::count_if(
        lines_, [&](const auto& line) { return crosses(line.first, line.second, centre, half); }));
  }

  double boxes_along(Pixel from, Pixel to) const {
    return static_cast<double>(std::ranges::count_if(
        boxes_, [&](const auto& box) { return crosses(from, to, box.first, box.second); }));
  }

 private:
  // They meet unless an axis or the line's normal separates them.
  static bool crosses(Pixel from, Pixel to, Pixel centre, Pixel half) {
    const double x = (from[0] + to[0]) / 2 - centre[0];
    const double y = (from[1] + to[1]) / 2 - centre[1];
    const double dx = (to[0] - from[0]) / 2;
    const double dy = (to[1] - from[1]) / 2;
    return std::abs(x) < half[0] + std::abs(dx) && std::abs(y) < half[1] + std::abs(dy) &&
           std::abs(x * dy - y * dx) <= half[0] * std::abs(dy) + half[1] * std::abs(dx);
  }

  Pixel least_;
  Pixel greatest_;
  std::vector<std::pair<Pixel, Pixel>> boxes_;
  std::vector<std::pair<Pixel, Pixel>> lines_;
};

}  // namespace tessom
