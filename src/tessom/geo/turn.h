// Headings at a corner, as small whole numbers that rule out most paths with no exact arithmetic.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "tessom/geo/compass.h"

namespace tessom::geo {

// It grows with the angle from the wall that a path bends towards, from 1 to `greatest_turn`. A
// taut path leaves a corner at a turn no greater than the one it arrived at.
using Turn = std::uint16_t;

inline constexpr Turn quarter_turn = 16000;
inline constexpr Turn greatest_turn = 32767;

// Bounds on a turn, which allow for rounding.
struct Turns {
  Turn least;
  Turn most;
};

// `wall` points along the wall. A heading behind the wall counts as its mirror image.
inline Turns turns_of(const Compass& wall, const Vec& heading) {
  const double x = dot(heading, wall.ahead);
  const double scale = quarter_turn / (std::abs(x) + std::abs(dot(heading, wall.left)) + 1e-200);
  const double turn = 2 + quarter_turn - x * scale;
  const double error = 0.5 + 1e-14 * taxicab(heading) * scale;
  return {static_cast<Turn>(std::max(turn - error, 1.0)),
          static_cast<Turn>(std::min<double>(turn + error, greatest_turn))};
}

// The turns towards a convex figure. If it lies behind the wall, `least` is above `most`.
inline Turns turns_over(const Compass& wall, std::span<const Vec, 4> figure) {
  constexpr Turns any = {1, greatest_turn};
  double least = endless;
  double most = -endless;
  for (const Vec& point : figure) {
    const double x = dot(point - wall.eye, wall.ahead);
    const double y = dot(point - wall.eye, wall.left);
    const double size = std::abs(x) + std::abs(y);
    if (size < 1e-9 * taxicab(point)) return any;
    const double turn = std::copysign(quarter_turn * (1 - x / size), y);
    least = std::min(least, turn);
    most = std::max(most, turn);
  }
  // Over a half turn the figure may lie round the corner, or across the wall's continuation.
  if (std::max(most, 0.0) - least > 1.9 * quarter_turn) return any;
  if (most < -4) return {1, 0};
  return {static_cast<Turn>(std::max(least, 1.0)), static_cast<Turn>(most + 5)};
}

}  // namespace tessom::geo
