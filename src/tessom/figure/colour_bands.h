// A scale of colours in round steps, as a filled contour map has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/figure/raster.h"
#include "tessom/figure/svg.h"

namespace tessom {

class ColourBands {
 public:
  // Values of both signs are blue and red about 0. The few most extreme share the last bands.
  ColourBands(std::span<const double> values, bool are_anomalies);

  // A value in steps from the foot of the scale, so that its whole part is its band.
  double steps_of(double value) const { return std::clamp(value / step_ - first_, -1e6, 1e6); }

  // From such steps. NaN is grey. `has_lines` adds a contour between two bands.
  Raster raster_of(const Matrix<float>& steps, bool has_lines) const;

  // Returns its width.
  double draw_bar(Svg& svg, Pixel corner, double height, std::string_view units) const;

 private:
  double step_ = 1;
  double first_ = 0;  // The foot of the scale, in steps from 0.
  std::vector<std::string> colours_;
  bool has_lower_ = false;  // Whether some values lie beyond its ends.
  bool has_higher_ = false;
};

}  // namespace tessom
