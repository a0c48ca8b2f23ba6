#include "tessom/figure/ground_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "tessom/figure/axes.h"

namespace tessom {
namespace {

// The middle of the widest stretch of longitudes with no place in it.
double emptiest_meridian(std::span<const Place> places) {
  std::vector<double> longitudes;
  for (const Place place : places) longitudes.push_back(std::remainder(place.x, 360));
  std::ranges::sort(longitudes);
  double before = longitudes.back() - 360;
  double widest = 0;
  double middle = -180;
  for (const double longitude : longitudes) {
    if (longitude - before > widest) {
      widest = longitude - before;
      middle = before + widest / 2;
    }
    before = longitude;
  }
  return middle;
}

std::string degrees_text(double value, char positive, char negative) {
  const bool has_side = value != 0 && std::abs(value) != 180;
  return fmt::format("{:.8g}°{}", std::abs(value),
                     std::string(has_side ? 1 : 0, value > 0 ? positive : negative));
}

}  // namespace

GroundView::GroundView(std::span<const Place> places, Coordinates coordinates, Pixel corner,
                       Pixel room)
    : is_round_(coordinates == Coordinates::lonlat), corner_(corner) {
  if (is_round_) cut_ = emptiest_meridian(places);
  least_ = greatest_ = unwrapped(places[0]);
  for (const Place each : places) {
    const Place place = unwrapped(each);
    least_ = {std::min(least_.x, place.x), std::min(least_.y, place.y)};
    greatest_ = {std::max(greatest_.x, place.x), std::max(greatest_.y, place.y)};
  }
  const double extent = std::max(greatest_.x - least_.x, greatest_.y - least_.y);
  const double farthest = std::max({std::abs(least_.x), std::abs(least_.y), 1e-3});
  const double border = extent > 1e-9 * farthest ? 0.08 * extent : 1e-3 * farthest;
  least_ = {least_.x - border, least_.y - border};
  greatest_ = {greatest_.x + border, greatest_.y + border};
  double narrowing = 1;
  if (is_round_) {
    least_ = {std::max(least_.x, cut_), std::max(least_.y, -90.0)};
    greatest_ = {std::min(greatest_.x, cut_ + 360), std::min(greatest_.y, 90.0)};
    narrowing = std::max(std::cos((least_.y + greatest_.y) * std::numbers::pi / 360), 0.1);
  }
  const double scale = std::min(room[0] / (narrowing * (greatest_.x - least_.x)),
                                room[1] / (greatest_.y - least_.y));
  scale_ = {narrowing * scale, scale};
}

Place GroundView::unwrapped(Place place) const {
  if (is_round_) place.x -= 360 * std::floor((place.x - cut_) / 360);
  return place;
}

Pixel GroundView::projected(Place place) const {
  return {corner_[0] + (place.x - least_.x) * scale_[0],
          corner_[1] + (greatest_.y - place.y) * scale_[1]};
}

Pixel GroundView::pixel(Place place) const {
  return projected(unwrapped(place));
}

Pixel GroundView::size() const {
  return {(greatest_.x - least_.x) * scale_[0], (greatest_.y - least_.y) * scale_[1]};
}

void GroundView::draw_regions(Svg& svg, const Barriers& barriers, const Paint& paint) const {
  for (const Polygon& polygon : barriers.polygons_in(least_, greatest_)) {
    std::vector<std::vector<Pixel>> rings;
    for (const Ring& ring : polygon) {
      std::vector<Pixel>& pixels = rings.emplace_back();
      for (const Place place : ring) {
        // Detail finer than a third of a pixel would only make the file large.
        const Pixel at = projected(place);
        if (pixels.empty() ||
            std::hypot(at[0] - pixels.back()[0], at[1] - pixels.back()[1]) > 0.3) {
          pixels.push_back(at);
        }
      }
    }
    svg.area(rings, paint);
  }
}

void GroundView::add_path(std::span<const Place> places, Strokes& lines) const {
  std::vector<Pixel> line;
  for (const Place place : places) {
    const Pixel at = pixel(place);
    const bool crosses_cut =
        is_round_ && !line.empty() && std::abs(at[0] - line.back()[0]) > 180 * scale_[0];
    if (crosses_cut) lines.push_back(std::exchange(line, {}));
    line.push_back(at);
  }
  lines.push_back(std::move(line));
}

void GroundView::draw_frame(Svg& svg) const {
  const Paint ink = {.stroke = "#555"};
  svg.rectangle(corner_, size(), ink);
  for (const double x : round_marks(least_.x, greatest_.x, size()[0])) {
    const Pixel at = projected({x, least_.y});
    svg.polyline(std::array{at, Pixel{at[0], at[1] + 4}}, ink);
    svg.text(
        {at[0], at[1] + 17},
        is_round_ ? degrees_text(std::remainder(x, 360), 'E', 'W') : fmt::format("{:.10g}", x + 0),
        {11, "middle"});
  }
  for (const double y : round_marks(least_.y, greatest_.y, size()[1])) {
    const Pixel at = projected({least_.x, y});
    svg.polyline(std::array{at, Pixel{at[0] - 4, at[1]}}, ink);
    svg.text({at[0] - 7, at[1] + 4},
             is_round_ ? degrees_text(y, 'N', 'S') : fmt::format("{:.10g}", y + 0), {11, "end"});
  }
}

}  // namespace tessom
