// Where a field's cells lie, and how large they are.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "tessom/table/fields.h"

namespace tessom {

// An axis with its coordinates rising. Longitudes run on across 180 or 360 where the region does.
struct AxisLayout {
  std::vector<std::size_t> order;
  std::vector<double> places;
};

AxisLayout layout_of(const GridAxis& axis);

// Of each cell of a plane, in proportion. They are all alike on a grid with no latitudes.
std::vector<double> cell_areas(const Field& field);

// Finds places on a grid that has a latitude and a longitude for each cell. It borrows nothing.
class CurvedGrid {
 public:
  explicit CurvedGrid(const Field& field);

  double area(std::size_t row, std::size_t column) const;
  // A column and a row, with their fractions. They run a little beyond the grid's edges.
  std::optional<std::array<double, 2>> locate(double longitude, double latitude) const;

 private:
  using Vector = std::array<double, 3>;

  // How a place on the unit sphere changes from column to column, and from row to row.
  std::array<Vector, 2> tangents(std::size_t row, std::size_t column) const;

  std::size_t width_;
  std::size_t height_;
  std::vector<Vector> places_;
};

}  // namespace tessom
