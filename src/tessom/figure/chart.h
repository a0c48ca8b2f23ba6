// Panels of curves and dots, two abreast on one sheet.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessom::chart {

using Spot = std::array<double, 2>;
using Curve = std::vector<Spot>;

Curve curve_of(std::span<const double> x, std::span<const double> y);

enum class Mark : std::uint8_t { line, thin_line, dots, line_and_dots };

// A spot that an axis cannot show, such as NaN, is left out.
struct Series {
  std::string name;  // For the legend, if it is not empty.
  std::string colour;
  Mark mark = Mark::line;
  std::vector<Curve> curves = {};
  std::vector<double> radii = {};  // Of the first curve's dots, in pixels, if they differ.
};

struct Scale {
  std::string name;
  bool is_logarithmic = false;
  std::optional<std::array<double, 2>> range = {};  // Default: around the spots.
};

struct Panel {
  std::string title;
  Scale x;
  Scale y;
  std::vector<Series> series = {};
  double aspect = 0.7;  // The frame's height over its width.
};

std::string panels_svg(const std::string& title, std::string_view advice,
                       const std::vector<Panel>& panels);

}  // namespace tessom::chart
