#include "tessom/figure/chart.h"

#include <algorithm>
#include <cmath>

#include "tessom/figure/axes.h"
#include "tessom/figure/sheet.h"

namespace tessom::chart {
namespace {

constexpr double frame_width = 380;
constexpr double panel_width = Axes::before[0] + frame_width + 2 * Axes::after[0];
constexpr double heading_height = 44;
constexpr double key_height = 18;

double position_on(const Scale& scale, double value) {
  return scale.is_logarithmic ? std::log10(value) : value;
}

Curve positions_of(const Panel& panel, const Curve& curve) {
  Curve positions;
  for (const Spot& spot : curve) {
    const Spot at = {position_on(panel.x, spot[0]), position_on(panel.y, spot[1])};
    if (std::isfinite(at[0]) && std::isfinite(at[1])) positions.push_back(at);
  }
  return positions;
}

std::array<double, 2> range_around_spots(const Panel& panel, std::size_t along) {
  std::vector<double> all;
  for (const Series& series : panel.series) {
    for (const Curve& curve : series.curves) {
      for (const Spot& at : positions_of(panel, curve)) all.push_back(at.at(along));
    }
  }
  if (all.empty()) return {0, 1};
  const auto [least, greatest] = std::ranges::minmax(all);
  double margin = greatest - least > 1e-9 ? 0.05 * (greatest - least) : 0.5;
  // One mark alone gives no scale.
  const double pixels = along == 0 ? frame_width : frame_width * panel.aspect;
  while (round_marks(least - margin, greatest + margin, pixels).size() < 2) margin *= 1.2;
  return {least - margin, greatest + margin};
}

Axis axis_along(const Panel& panel, std::size_t along) {
  const Scale& scale = along == 0 ? panel.x : panel.y;
  const auto [least, greatest] = scale.range ? std::array{position_on(scale, (*scale.range)[0]),
                                                          position_on(scale, (*scale.range)[1])}
                                             : range_around_spots(panel, along);
  Axis axis = {scale.name, least, greatest};
  if (scale.is_logarithmic) {
    axis.to_marks = [](double position) { return std::pow(10, position); };
    axis.from_marks = [](double mark) { return std::log10(mark); };
    axis.is_logarithmic = true;
  }
  return axis;
}

void draw_marks(Svg& svg, const Series& series, const std::vector<Pixel>& pixels,
                std::span<const double> radii) {
  if (series.mark != Mark::dots && !pixels.empty()) {
    svg.strokes({{pixels}}, {.stroke = series.colour,
                             .stroke_width = series.mark == Mark::thin_line ? 1 : 1.8});
  }
  if (series.mark != Mark::dots && series.mark != Mark::line_and_dots) return;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const double usual = pixels.size() > 100 ? 1.6 : 3.2;
    svg.circle(pixels[i], i < radii.size() ? radii[i] : usual, {series.colour});
  }
}

// Returns the height that the key takes.
double draw_key(Svg& svg, const Panel& panel, Pixel corner) {
  constexpr Lettering lettering = {12};
  Pixel at = {0, 0};
  for (const Series& series : panel.series) {
    if (series.name.empty()) continue;
    const double width = 36 + text_width(series.name, lettering);
    if (at[0] == 0 || at[0] + width > frame_width + 24) at = {0, at[1] + key_height};
    const Pixel left = {corner[0] + at[0], corner[1] + at[1]};
    const std::vector<Pixel> sample =
        series.mark == Mark::dots
            ? std::vector<Pixel>{{left[0] + 9, left[1] - 4}}
            : std::vector<Pixel>{{left[0], left[1] - 4}, {left[0] + 18, left[1] - 4}};
    draw_marks(svg, series, sample, {});
    svg.text({left[0] + 26, left[1]}, series.name, lettering);
    at[0] += width;
  }
  return at[1];
}

// Returns the height that the panel takes.
double draw_chart_panel(Svg& svg, const Panel& panel, Pixel corner) {
  const Pixel frame = {corner[0] + Axes::before[0], corner[1] + heading_height};
  const Pixel size = {frame_width, frame_width * panel.aspect};
  svg.text({frame[0], corner[1] + 14}, panel.title, {.size = 13, .bold = true});
  const Axes axes(axis_along(panel, 0), axis_along(panel, 1), frame, size);
  axes.draw(svg);
  for (const Series& series : panel.series) {
    for (const Curve& curve : series.curves) {
      std::vector<Pixel> pixels;
      for (const Spot& at : positions_of(panel, curve)) pixels.push_back(axes.pixel(at[0], at[1]));
      draw_marks(svg, series, pixels, series.radii);
    }
  }
  const double foot = frame[1] + size[1] + Axes::after[1];
  return foot - corner[1] + draw_key(svg, panel, {frame[0], foot});
}

}  // namespace

Curve curve_of(std::span<const double> x, std::span<const double> y) {
  Curve curve(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) curve[i] = {x[i], y[i]};
  return curve;
}

std::string panels_svg(const std::string& title, std::string_view advice,
                       const std::vector<Panel>& panels) {
  constexpr double between_rows = 20;
  Sheet sheet(title, advice);
  double top = 0;
  double bottom = 0;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const bool starts_row = i % 2 == 0;
    if (starts_row && i > 0) top = bottom + between_rows;
    const Pixel corner = {Sheet::corner[0] + (starts_row ? 0 : panel_width),
                          Sheet::corner[1] + top};
    bottom = std::max(bottom, top + draw_chart_panel(sheet.svg(), panels[i], corner));
  }
  sheet.picture_takes({panel_width * (panels.size() > 1 ? 2 : 1), bottom});
  return sheet.document();
}

}  // namespace tessom::chart
