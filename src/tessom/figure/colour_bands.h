// A scale of colours in round steps, as a filled contour map has.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/figure/raster.h"
#include "tessom/figure/svg.h"

namespace tessom {

class ColourBands {
 public:
  // Values of both signs are blue and red about 0.
  ColourBands(double least, double greatest);

  // A value in steps from the foot of the scale, so that its whole part is its band.
  double steps_of(double value) const { return value / step_ - first_; }

  // From such steps. NaN is grey. `has_lines` adds a contour between two bands.
  Raster raster_of(const Matrix<float>& steps, bool has_lines) const;

  // Returns its width.
  double draw_bar(Svg& svg, Pixel corner, double height, std::string_view units) const;

 private:
  double step_ = 1;
  double first_ = 0;  // The foot of the scale, in steps from 0.
  std::vector<std::string> colours_;
};

}  // namespace tessom
