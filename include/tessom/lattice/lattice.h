// The units of a map: a graph G of links, and a metric D in which linked units are 1 apart
// (Díaz Ramos 2020, section 4.3). It knows nothing of data.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/unit.h"
#include "tessom/lattice/shape.h"

namespace tessom {

using Point = std::array<double, 3>;
using Link = std::array<Unit, 2>;

// Lattice distances are compared with this slack: many unit links compute to just over 1.
inline constexpr double lattice_tolerance = 1e-9;

// The units from `first` up to but not including `last`.
struct UnitRange {
  std::size_t first = 0;
  std::size_t last = 0;

  std::size_t size() const { return last - first; }
};

class Lattice {
 public:
  struct Parts {
    Shape shape;
    std::vector<Point> positions;
    std::vector<Link> links;
    Point period = {};        // The length after which an axis repeats, or 0.
    double link_length = 1;   // D is the straight distance divided by this,
    bool uses_paths = false;  // or the number of links on the shortest path.
  };

  // Made by grid() and graph().
  explicit Lattice(const Parts& parts);

  const Shape& shape() const { return shape_; }
  std::size_t units() const { return coordinates_[0].size(); }
  const Point& period() const { return period_; }
  double link_length() const { return link_length_; }
  bool uses_paths() const { return uses_paths_; }

  // How many coordinates a position is written with: 2 or 3.
  std::size_t axes() const { return axes_; }
  Point position(std::size_t unit) const;
  std::span<const double> coordinates(std::size_t axis) const { return coordinates_.at(axis); }

  // In rising order.
  std::span<const Unit> neighbours(std::size_t unit) const {
    return {neighbours_.data() + first_neighbour_[unit],
            neighbours_.data() + first_neighbour_[unit + 1]};
  }
  bool linked(std::size_t a, std::size_t b) const;
  std::vector<Link> links() const;
  // How many links lie between each unit and the nearest of the starts, or infinity.
  std::vector<double> links_from(const std::vector<std::size_t>& starts) const;

  double distance(std::size_t a, std::size_t b) const;

  // D² from `unit` to each unit of `range`. It is infinite where a graph has no path.
  void squared_distances(std::size_t unit, UnitRange range, std::span<double> squares) const;

  // From each unit of `from` in turn to those of `to`, on a lattice that does not use paths.
  void squared_distances(std::span<const Unit> from, std::span<const Unit> to,
                         std::span<double> squares) const;

  // A range that holds every unit within `radius` of `unit`, and perhaps others.
  UnitRange around(std::size_t unit, double radius) const;

  // The length of the longest side in links, or of the longest path if D counts links.
  double breadth() const;

 private:
  void add_squares(std::size_t axis, std::size_t unit, std::span<const double> to,
                   double* squares) const;

  Shape shape_;
  std::array<std::vector<double>, 3> coordinates_;
  Point period_;
  double link_length_;
  bool uses_paths_;
  std::size_t axes_ = 2;
  std::vector<std::size_t> first_neighbour_;
  std::vector<Unit> neighbours_;

  // Units are numbered roughly in the order of their last varying coordinate. These are its
  // greatest value up to each unit and its least from each unit on, both rising.
  std::size_t slow_axis_ = 0;
  std::vector<double> greatest_so_far_;
  std::vector<double> least_to_come_;
};

// The distance between two coordinates on an axis that repeats after `period`, or never if it is 0.
inline double axis_distance(double a, double b, double period) {
  const double direct = a < b ? b - a : a - b;
  return period > 0 && period - direct < direct ? period - direct : direct;
}

}  // namespace tessom
