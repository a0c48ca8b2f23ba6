#include "tessom/figure/unit_panels.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/figure/lattice_view.h"

namespace tessom {
namespace {

// The least of `measure(across, down)` over the pairs of places.
template <class Measure>
double least_apart(const std::vector<Pixel>& places, const Measure& measure) {
  double least = HUGE_VAL;
  for (std::size_t a = 0; a < places.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      least = std::min(least, measure(std::abs(places[a][0] - places[b][0]),
                                      std::abs(places[a][1] - places[b][1])));
    }
  }
  return least;
}

// From 0, and as close as they can be without two squares of side 1 overlapping. Where that wastes
// the page, as a ring would, they are in the order of reading.
std::vector<Pixel> panel_places(const Lattice& lattice) {
  const LatticeView view = LatticeView::at_positions(lattice);
  std::vector<Pixel> places(lattice.units());
  for (std::size_t unit = 0; unit < places.size(); ++unit) places[unit] = view.centre(unit);
  const double down = least_apart(places, [](double x, double y) { return std::max(x, y); });
  const double across =
      least_apart(places, [&](double x, double y) { return y < 0.999 * down ? x : HUGE_VAL; });
  Pixel extent = {};
  for (const std::size_t axis : {0U, 1U}) {
    const auto [least, most] = std::ranges::minmax(places, {}, [&](auto& at) { return at[axis]; });
    const double pitch = axis == 0 ? across : down;
    for (Pixel& place : places) place[axis] = (place[axis] - least[axis]) / pitch;
    extent.at(axis) = (most[axis] - least[axis]) / pitch + 1;
  }
  const auto count = static_cast<double>(places.size());
  if (extent[0] * extent[1] < 4 * count && (count <= 6 || extent[1] > 1)) return places;
  const double columns = std::ceil(std::sqrt(1.3 * count));
  for (double unit = 0; Pixel & place : places) {
    place = {std::fmod(unit, columns), std::floor(unit / columns)};
    ++unit;
  }
  return places;
}

}  // namespace

UnitPanels::UnitPanels(const Lattice& lattice, double aspect, Pixel corner, Pixel room) {
  if (lattice.units() > most_unit_panels) {
    fail("the limit for a picture of each unit is {} units, and the map has {}", most_unit_panels,
         lattice.units());
  }
  corners_ = panel_places(lattice);
  Pixel extent = {};
  for (const auto& [x, y] : corners_) extent = {std::max(extent[0], x), std::max(extent[1], y)};
  const double pitch = std::floor(std::clamp(
      std::min(room[0] / (extent[0] + 1), room[1] / (extent[1] + 1) / aspect), 26.0, 440.0));
  const double gap = pitch < 64 ? 2 : (pitch < 120 ? 6 : 10);
  heading_ = pitch < 64 ? 0 : (pitch < 120 ? 13 : 17);
  panel_ = {pitch - gap, std::max(std::round((pitch - gap) * aspect), 2.0)};
  const double row_pitch = panel_[1] + heading_ + gap;
  for (auto& [x, y] : corners_) {
    x = std::round(corner[0] + x * pitch);
    y = std::round(corner[1] + y * row_pitch + heading_);
  }
  size_ = {extent[0] * pitch + panel_[0], extent[1] * row_pitch + heading_ + panel_[1]};
}

bool UnitPanels::starts_row(std::size_t unit) const {
  const Pixel own = corners_[unit];
  return std::ranges::none_of(corners_, [&](const Pixel& other) {
    return other[0] < own[0] && std::abs(other[1] - own[1]) < panel_[1];
  });
}

bool UnitPanels::is_in_last_row(std::size_t unit) const {
  return std::ranges::none_of(corners_, [&](auto& other) { return other[1] > corners_[unit][1]; });
}

void UnitPanels::draw_heading(Svg& svg, std::size_t unit, const std::string& remark) const {
  if (heading_ == 0) return;
  const auto [left, top] = corners_[unit];
  const double size = heading_ - 4;
  const std::string number = std::to_string(unit);
  const Lettering bold = {.size = size, .bold = true};
  svg.text({left, top - 4}, number, bold);
  if (remark.empty()) return;
  svg.text({left + text_width(number, bold) + size / 2, top - 4}, remark,
           {.size = size, .colour = "#555"});
}

}  // namespace tessom
