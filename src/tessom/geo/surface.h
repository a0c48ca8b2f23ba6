// The plane and the globe as one geometry. A place is lifted to (x, y, 1) or to a unit vector, and
// in both a straight way is a plane through the origin, so one determinant tells left from right.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "tessom/geo/regions.h"

namespace tessom::geo {

struct Vec {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vec&) const = default;
};

inline Vec operator+(const Vec& a, const Vec& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec operator-(const Vec& a, const Vec& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vec operator*(double factor, const Vec& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}
inline double dot(const Vec& a, const Vec& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vec cross(const Vec& a, const Vec& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double square(const Vec& a) {
  return dot(a, a);
}
inline double norm(const Vec& a) {
  return std::sqrt(square(a));
}
inline double taxicab(const Vec& a) {
  return std::abs(a.x) + std::abs(a.y) + std::abs(a.z);
}

// About |b - a| times the distance by which c is left of the line from a to b.
inline double leftness(const Vec& a, const Vec& b, const Vec& c) {
  return dot(a, cross(b - a, c - a));
}

// The sum of the sizes of the terms of a·(u × v), which bounds its rounding error.
inline double permanent(const Vec& a, const Vec& u, const Vec& v) {
  return std::abs(a.x) * (std::abs(u.y * v.z) + std::abs(u.z * v.y)) +
         std::abs(a.y) * (std::abs(u.z * v.x) + std::abs(u.x * v.z)) +
         std::abs(a.z) * (std::abs(u.x * v.y) + std::abs(u.y * v.x));
}

int side_without_rounding(const Vec& a, const Vec& b, const Vec& c);

// Exactly 1 if c is left of the line from a to b, -1 if it is right of it, and 0 if it is on it.
inline int side(const Vec& a, const Vec& b, const Vec& c) {
  const double estimate = leftness(a, b, c);
  if (std::abs(estimate) > 1e-15 * permanent(a, b - a, c - a)) return estimate > 0 ? 1 : -1;
  return side_without_rounding(a, b, c);
}

// side() for many points against one line. It borrows its two points.
class Line {
 public:
  Line(const Vec& a, const Vec& b) : a_(&a), b_(&b), normal_(cross(a, b - a)) {
    const Vec u = b - a;
    error_ = 1e-15 * Vec{std::abs(a.y * u.z) + std::abs(a.z * u.y),
                         std::abs(a.z * u.x) + std::abs(a.x * u.z),
                         std::abs(a.x * u.y) + std::abs(a.y * u.x)};
  }

  Line reversed() const {
    Line line = *this;
    line.normal_ = -1 * normal_;
    line.sign_ = -sign_;
    return line;
  }

  int side_of(const Vec& c) const {
    const Vec v = c - *a_;
    const double estimate = dot(normal_, v);
    if (std::abs(estimate) > dot(error_, {std::abs(v.x), std::abs(v.y), std::abs(v.z)})) {
      return estimate > 0 ? 1 : -1;
    }
    return sign_ * side_without_rounding(*a_, *b_, c);
  }

  // A point on the line counts as `tie`.
  bool has_on_left(const Vec& c, bool tie) const { return side_of(c) > (tie ? -1 : 0); }

 private:
  const Vec* a_;
  const Vec* b_;
  Vec normal_;
  Vec error_;
  int sign_ = 1;
};

// Sets to 0 what is so small that side() would underflow.
inline Vec flushed(const Vec& a) {
  const auto flush = [](double value) { return std::abs(value) < 1e-60 ? 0 : value; };
  return {flush(a.x), flush(a.y), flush(a.z)};
}

inline constexpr double endless = std::numeric_limits<double>::infinity();

inline constexpr double degree = std::numbers::pi / 180;
inline constexpr double earth_radius = 6371.0088;  // The mean, in kilometres.

// How far a line drawn straight in degrees may stray from its great circle: 5 m, in radians.
inline constexpr double drawing_tolerance = 0.005 / earth_radius;

// Lengths on the globe are in radians here.
class Surface {
 public:
  explicit Surface(Coordinates coordinates) : round_(coordinates == Coordinates::lonlat) {}

  bool round() const { return round_; }

  // What turns a length into the user's units.
  double unit() const { return round_ ? earth_radius : 1; }

  Vec lift(Place place) const;
  Place drop(const Vec& at) const;

  // With its longitude from -180 to 180.
  Place wrapped(Place place) const;

  // The point of the surface in the direction of `at`.
  Vec onto(const Vec& at) const {
    return flushed(round_ ? (1 / norm(at)) * at : Vec{at.x, at.y, 1});
  }

  // Never less than the chord |a - b|.
  double distance(const Vec& a, const Vec& b) const {
    const double chord = norm(a - b);
    if (!round_) return chord;
    if (chord > 0.2) return 2 * std::asin(std::min(chord / 2, 1.0));
    // The series of the arcsine is exact to rounding here.
    const double s = chord * chord / 4;
    const double s2 = s * s;
    const double tail = (1.0 / 6 + s * (3.0 / 40)) + s2 * (5.0 / 112 + s * (35.0 / 1152)) +
                        s2 * s2 * (63.0 / 2816 + s * (231.0 / 13312) + s2 * (143.0 / 10240));
    return chord + chord * s * tail;
  }

  // A quick lower bound on the distance between two points with this chord.
  double least_distance(double chord) const {
    const double s = chord * chord;
    return round_ ? chord + chord * s * (1.0 / 24 + s * (3.0 / 640 + s * (5.0 / 7168))) : chord;
  }

  // The same from above. Both are close for a short chord.
  double most_distance(double chord) const {
    return round_ ? chord * (1 + chord * chord * (1.0 / 24 + chord * chord * 0.026)) : chord;
  }

  // The point `length` along the straight way from a to b.
  Vec along(const Vec& a, const Vec& b, double length) const;

  // The point of the segment from a to b that is nearest to `at`.
  Vec foot(const Vec& a, const Vec& b, const Vec& at) const;

  // Whether the line drawn straight from a to b, by way of `middle`, is as good as the true one.
  bool draws_true(Place a, Place middle, Place b) const;

 private:
  bool round_;
};

inline Vec Surface::along(const Vec& a, const Vec& b, double length) const {
  // On the globe b + a has the same heading as b - a, and keeps its digits when b is far away.
  Vec heading = round_ && dot(a, b) < 0 ? b + a : b - a;
  if (round_) heading = heading - dot(a, heading) * a;
  const double size = norm(heading);
  if (size == 0) return a;
  if (!round_) return onto(a + (length / size) * heading);
  if (length < 0.03) {  // The series of the tangent is exact to rounding here.
    const double s = length * length;
    const double tail = 1.0 / 3 + s * (2.0 / 15) + s * s * (17.0 / 315 + s * (62.0 / 2835));
    return onto(a + ((length + length * s * tail) / size) * heading);
  }
  return onto(std::cos(length) * a + (std::sin(length) / size) * heading);
}

}  // namespace tessom::geo
