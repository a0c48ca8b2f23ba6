#include "tessom/lattice/tiling.h"

#include <algorithm>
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

bool is_chain(const Shape& shape) {
  return std::ranges::count(shape.sides, 1U) >= 2;
}

}  // namespace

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

}  // namespace tessom
