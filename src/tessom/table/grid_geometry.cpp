#include "tessom/table/grid_geometry.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tessom {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

using OnSphere = std::array<double, 3>;

OnSphere on_sphere(double longitude, double latitude) {
  const double east = longitude * radians_per_degree;
  const double north = latitude * radians_per_degree;
  return {std::cos(north) * std::cos(east), std::cos(north) * std::sin(east), std::sin(north)};
}

double cosine_between(const OnSphere& a, const OnSphere& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

OnSphere step_between(const OnSphere& from, const OnSphere& to, std::size_t steps = 1) {
  const auto count = static_cast<double>(std::max<std::size_t>(steps, 1));
  return {(to[0] - from[0]) / count, (to[1] - from[1]) / count, (to[2] - from[2]) / count};
}

// A cell reaches halfway to its neighbours, and stops at a pole.
std::vector<double> cell_extents(const GridAxis& axis) {
  std::vector<double> extents(axis.size, 1);
  if (axis.kind == AxisKind::other || axis.size < 2) return extents;
  const auto [order, places] = layout_of(axis);
  const auto height = [](double latitude) {
    return std::sin(std::clamp(latitude, -90.0, 90.0) * radians_per_degree);
  };
  for (std::size_t i = 0; i < axis.size; ++i) {
    const std::size_t below = std::max<std::size_t>(i, 1);
    const std::size_t above = std::min(i + 1, axis.size - 1);
    const double low = places[i] - (places[below] - places[below - 1]) / 2;
    const double high = places[i] + (places[above] - places[above - 1]) / 2;
    extents[order[i]] = axis.kind == AxisKind::latitude ? height(high) - height(low) : high - low;
  }
  return extents;
}

}  // namespace

AxisLayout layout_of(const GridAxis& axis) {
  AxisLayout layout = {std::vector<std::size_t>(axis.size), {}};
  auto& [order, places] = layout;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return axis.at(i); });
  for (const std::size_t i : order) places.push_back(axis.at(i));
  if (axis.kind != AxisKind::longitude || places.back() - places.front() >= 360) return layout;

  // A region starts after the widest gap in its longitudes.
  std::ptrdiff_t start = 0;
  double widest = 1.5 * (places.front() + 360 - places.back());
  for (auto place = places.begin() + 1; place != places.end(); ++place) {
    if (*place - place[-1] <= widest) continue;
    widest = *place - place[-1];
    start = place - places.begin();
  }
  std::for_each(places.begin(), places.begin() + start, [](double& place) { place += 360; });
  std::rotate(places.begin(), places.begin() + start, places.end());
  std::rotate(order.begin(), order.begin() + start, order.end());
  return layout;
}

std::vector<double> cell_areas(const Field& field) {
  std::vector<double> areas(field.plane_cells(), 1);
  if (field.axes.empty()) return areas;
  const std::size_t width = field.width();
  if (field.latitudes.empty()) {
    const std::vector<double> across = cell_extents(field.axes.back());
    const std::vector<double> down =
        field.axes.size() > 1 ? cell_extents(field.axes.end()[-2]) : std::vector<double>{1};
    for (std::size_t k = 0; k < areas.size(); ++k) areas[k] = down[k / width] * across[k % width];
  } else {
    const CurvedGrid grid(field);
    for (std::size_t k = 0; k < areas.size(); ++k) areas[k] = grid.area(k / width, k % width);
  }
  // Where coordinates repeat, a cell has no area, but a feature must have some weight.
  const double widest = std::ranges::max(areas);
  for (double& area : areas) area = widest > 0 ? std::max(area / widest, 1e-6) : 1;
  return areas;
}

CurvedGrid::CurvedGrid(const Field& field)
    : width_(field.width()), height_(field.height()), places_(field.plane_cells()) {
  std::ranges::transform(field.longitudes, field.latitudes, places_.begin(), on_sphere);
}

std::array<CurvedGrid::Vector, 2> CurvedGrid::tangents(std::size_t row, std::size_t column) const {
  const std::size_t left = std::max<std::size_t>(column, 1) - 1;
  const std::size_t right = std::min(column + 1, width_ - 1);
  const std::size_t low = std::max<std::size_t>(row, 1) - 1;
  const std::size_t high = std::min(row + 1, height_ - 1);
  return {
      step_between(places_[row * width_ + left], places_[row * width_ + right], right - left),
      step_between(places_[low * width_ + column], places_[high * width_ + column], high - low)};
}

double CurvedGrid::area(std::size_t row, std::size_t column) const {
  const auto [u, v] = tangents(row, column);
  return std::sqrt(std::max(0.0, cosine_between(u, u) * cosine_between(v, v) -
                                     cosine_between(u, v) * cosine_between(u, v)));
}

// Newton's method, from the nearest of a few cells.
std::optional<std::array<double, 2>> CurvedGrid::locate(double longitude, double latitude) const {
  const OnSphere wanted = on_sphere(longitude, latitude);
  std::size_t cell = 0;
  for (std::size_t row = 0; row < height_; row += height_ / 12 + 1) {
    for (std::size_t k = row * width_; k < (row + 1) * width_; k += width_ / 12 + 1) {
      if (cosine_between(places_[k], wanted) > cosine_between(places_[cell], wanted)) cell = k;
    }
  }
  const auto nearest = [](double index, std::size_t size) {
    return static_cast<std::size_t>(std::clamp(index + 0.5, 0.0, static_cast<double>(size - 1)));
  };
  for (int step = 0; step < 8; ++step) {
    const std::size_t row = cell / width_;
    const auto [u, v] = tangents(row, cell % width_);
    const OnSphere off = step_between(places_[cell], wanted);
    const double determinant =
        cosine_between(u, u) * cosine_between(v, v) - cosine_between(u, v) * cosine_between(u, v);
    if (!(determinant > 0)) break;
    const double across = (cosine_between(off, u) * cosine_between(v, v) -
                           cosine_between(off, v) * cosine_between(u, v)) /
                          determinant;
    const double down = (cosine_between(off, v) * cosine_between(u, u) -
                         cosine_between(off, u) * cosine_between(u, v)) /
                        determinant;
    const std::array place = {static_cast<double>(cell % width_) + across,
                              static_cast<double>(row) + down};
    if (cosine_between(off, off) < cosine_between(u, u) + cosine_between(v, v)) return place;
    cell = nearest(place[1], height_) * width_ + nearest(place[0], width_);
  }
  return std::nullopt;
}

}  // namespace tessom
