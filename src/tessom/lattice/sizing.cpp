#include "tessom/lattice/sizing.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "tessom/core/unit.h"
#include "tessom/lattice/tiling.h"

namespace tessom {
namespace {

constexpr double thinnest = 4;  // The longest side over the shortest.

bool is_line(LatticeKind kind) {
  return kind == LatticeKind::chain || kind == LatticeKind::ring;
}

std::size_t multiple_near(double side, std::size_t repeat) {
  const auto times = static_cast<std::size_t>(std::lround(side / static_cast<double>(repeat)));
  return std::max<std::size_t>(times, 1) * repeat;
}

std::optional<Shape> squarest(LatticeKind kind, Wrap wrap, std::size_t units) {
  const bool solid = kind == LatticeKind::cubic;
  std::optional<Shape> best;
  double best_ratio = thinnest + 1e-9;
  const auto most_in_square = static_cast<std::size_t>(thinnest * static_cast<double>(units));
  for (std::size_t layers = 1; layers * layers * layers <= (solid ? units : 1); ++layers) {
    for (std::size_t rows = layers; layers * rows * rows <= most_in_square; ++rows) {
      if (units % (layers * rows) != 0) continue;
      const Shape shape = {kind, {units / (layers * rows), rows, layers}, wrap};
      const auto [shortest, longest] = std::minmax({shape.sides[0], rows, solid ? layers : rows});
      const double ratio = static_cast<double>(longest) / static_cast<double>(shortest);
      if (ratio < best_ratio && tiles_evenly(shape)) {
        best = shape;
        best_ratio = ratio;
      }
    }
  }
  return best;
}

}  // namespace

Shape shape_near(LatticeKind kind, Wrap wrap, std::size_t units, double aspect) {
  if (is_line(kind)) return {kind, {units, 1, 1}, wrap};
  Shape shape = {kind, {4, 4, kind == LatticeKind::cubic ? 4U : 1U}, wrap};
  const Tiling tiling = tiling_of(shape);
  const auto wrapped = wrapped_axes(shape);
  // Tiles are not square, so the ratio of columns to rows is not that of width to height.
  const Point origin = tiling.position(0, 0);
  const Point corner = tiling.position(4, 4);
  const double columns_per_row = aspect * (corner[1] - origin[1]) / (corner[0] - origin[0]);

  auto left = static_cast<double>(units);
  if (kind == LatticeKind::cubic) {
    shape.sides[2] = multiple_near(std::cbrt(left / columns_per_row), 1);
    left /= static_cast<double>(shape.sides[2]);
  }
  shape.sides[1] =
      multiple_near(std::sqrt(left / columns_per_row), wrapped[1] ? tiling.repeat[1] : 1);
  shape.sides[0] =
      multiple_near(left / static_cast<double>(shape.sides[1]), wrapped[0] ? tiling.repeat[0] : 1);
  return shape;
}

Shape shape_with(LatticeKind kind, Wrap wrap, std::size_t units) {
  checked_units({units, 1, 1});
  if (is_line(kind)) return {kind, {units, 1, 1}, wrap};
  for (std::size_t off = 0;; ++off) {  // Ends at one unit, if not before.
    for (const std::size_t count : {std::min(units + off, most_units), units - off}) {
      if (const auto shape = squarest(kind, wrap, count)) return *shape;
    }
  }
}

}  // namespace tessom
