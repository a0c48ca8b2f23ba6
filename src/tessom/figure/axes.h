// A pair of linear axes with round marks.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tessom/figure/svg.h"

namespace tessom {

// Round numbers, about one for every 110 pixels.
std::vector<double> round_marks(double least, double greatest, double pixels);

struct Axis {
  std::string name;
  double least = 0;
  double greatest = 1;

  // For an axis whose marks are in other units than its positions: to those units, and back.
  std::function<double(double)> to_marks = [](double position) { return position; };
  std::function<double(double)> from_marks = [](double mark) { return mark; };
  bool is_logarithmic = false;
};

class Axes {
 public:
  // Room is needed around the frame for the marks and the names.
  static constexpr Pixel before = {68, 0};
  static constexpr Pixel after = {16, 40};

  // `corner` and `size` are those of the frame.
  Axes(Axis x, Axis y, Pixel corner, Pixel size);

  Pixel pixel(double x, double y) const;
  void draw(Svg& svg) const;

 private:
  Axis x_;
  Axis y_;
  Pixel corner_;
  Pixel size_;
};

}  // namespace tessom
