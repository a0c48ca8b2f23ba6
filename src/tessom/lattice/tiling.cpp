#include "tessom/lattice/tiling.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tessom {
namespace {

constexpr double half_root3 = std::numbers::sqrt3 / 2;

double whole(std::ptrdiff_t n) {
  return static_cast<double>(n);
}

// n mod 2 and ⌊n/2⌋, for negative n too.
double odd(std::ptrdiff_t n) {
  return n % 2 == 0 ? 0 : 1;
}
std::ptrdiff_t half(std::ptrdiff_t n) {
  return (n < 0 ? n - 1 : n) / 2;
}

Point square_position(std::ptrdiff_t c, std::ptrdiff_t r) {
  return {whole(c), whole(r), 0};
}

Point hexagonal_position(std::ptrdiff_t c, std::ptrdiff_t r) {
  return {whole(c) + odd(r) / 2, whole(r) * half_root3, 0};
}

Point triangular_position(std::ptrdiff_t c, std::ptrdiff_t r) {
  return {whole(c) * half_root3, 1.5 * whole(r) + odd(r + c) / 2, 0};
}

Point cairo_position(std::ptrdiff_t c, std::ptrdiff_t r) {
  constexpr double h = std::numbers::sqrt2 * (std::numbers::sqrt3 + 1) / 4;  // cos 15°
  constexpr double t = std::numbers::sqrt2 * (std::numbers::sqrt3 - 1) / 8;  // (sin 15°)/2
  return {h * whole(c) + t * (1 - 2 * odd(r)), h * whole(r) + t * (1 - 2 * odd(c)), 0};
}

Point prismatic_position(std::ptrdiff_t c, std::ptrdiff_t r) {
  return {whole(c) + odd(half(r)) / 2, whole(half(r)) * (1 + half_root3) + odd(r), 0};
}

}  // namespace

bool is_chain(const Shape& shape) {
  return shape.kind != LatticeKind::graph && std::ranges::count(shape.sides, 1U) >= 2;
}

Tiling tiling_of(const Shape& shape) {
  switch (is_chain(shape) ? LatticeKind::chain : shape.kind) {
    case LatticeKind::hexagonal:
      return {hexagonal_position, {1, 2, 1}};
    case LatticeKind::triangular:
      return {triangular_position, {2, 2, 1}};
    case LatticeKind::cairo:
      return {cairo_position, {2, 2, 1}};
    case LatticeKind::prismatic:
      return {prismatic_position, {1, 4, 1}};
    default:
      return {square_position, {1, 1, 1}};
  }
}

std::array<bool, 3> wrapped_axes(const Shape& shape) {
  std::array<bool, 3> wrapped = {};
  if (shape.wrap == Wrap::none) return wrapped;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    wrapped[axis] =
        shape.sides[axis] > 1 && (axis == 0 || shape.wrap == Wrap::torus || is_chain(shape));
  }
  return wrapped;
}

bool tiles_evenly(const Shape& shape) {
  const Sides repeat = tiling_of(shape).repeat;
  const auto wrapped = wrapped_axes(shape);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (wrapped[axis] && shape.sides[axis] % repeat[axis] != 0) return false;
  }
  return true;
}

// A tile is its unit's Voronoi cell in the endless tiling: each link crosses one side, at right
// angles and half way. So a corner is where the sides of two successive links meet.
std::vector<Point> tile(const Shape& shape, std::size_t unit) {
  const Tiling tiling = tiling_of(shape);
  const auto column = static_cast<std::ptrdiff_t>(unit % shape.sides[0]);
  const auto row = static_cast<std::ptrdiff_t>(unit / shape.sides[0] % shape.sides[1]);
  const std::size_t layer = unit / (shape.sides[0] * shape.sides[1]);
  const Point centre = tiling.position(column, row);

  std::vector<Point> links;
  for (std::ptrdiff_t step = 0; step < 9; ++step) {
    const Point other = tiling.position(column + step % 3 - 1, row + step / 3 - 1);
    const Point link = {other[0] - centre[0], other[1] - centre[1], 0};
    if (std::abs(std::hypot(link[0], link[1]) - 1) < lattice_tolerance) links.push_back(link);
  }
  std::ranges::sort(links, {}, [](const Point& link) { return std::atan2(link[1], link[0]); });

  std::vector<Point> corners;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Point& a = links[i];
    const Point& b = links[(i + 1) % links.size()];
    const double along = 0.5 / (1 + a[0] * b[0] + a[1] * b[1]);
    corners.push_back({centre[0] + along * (a[0] + b[0]), centre[1] + along * (a[1] + b[1]),
                       static_cast<double>(layer)});
  }
  return corners;
}

}  // namespace tessom
