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
  bool take(Pixel centre, Pixel half) {
    const auto touches = [&](const std::pair<Pixel, Pixel>& other) {
      return std::abs(other.first[0] - centre[0]) < other.second[0] + half[0] &&
             std::abs(other.first[1] - centre[1]) < other.second[1] + half[1];
    };
    if (within(centre, half) != centre || std::ranges::any_of(boxes_, touches)) return false;
    boxes_.emplace_back(centre, half);
    return true;
  }

 private:
  Pixel least_;
  Pixel greatest_;
  std::vector<std::pair<Pixel, Pixel>> boxes_;
};

}  // namespace tessom
