// The logicle scale (Parks, Roederer and Moore 2006): linear about zero, and logarithmic beyond.
#pragma once

#include <span>

namespace tessom {

// It runs over 4.5 decades, with no further negative ones. So `top` is at 4.5, and 0 at `width`.
struct Logicle {
  static constexpr double decades = 4.5;

  double top = 262'144;
  double width = 0.5;  // Of the nearly linear part, in decades.

  bool is_valid() const { return top >= 1 && top <= 1e30 && width >= 0 && width <= decades / 2; }

  // Replaces each value by its place on the scale.
  void measure(std::span<double> values) const;
  double value(double measure) const;

  bool operator==(const Logicle&) const = default;
};

}  // namespace tessom
