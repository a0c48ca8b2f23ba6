#include "tessom/geo/surface.h"

#include <array>
#include <cstddef>

namespace tessom::geo {
namespace {

// The globe is off centre by a micrometre, so that opposite places have one shortest way.
constexpr Vec off_centre = {1e-13, 0, 1.3e-13};

// A sum held as doubles whose bits do not overlap, the smallest first (Shewchuk 1997).
class ExactSum {
 public:
  void add_product(double a, double b, double c) {
    const double high = a * b;
    for (const double part : {std::fma(a, b, -high), high}) {
      const double product = part * c;
      add(std::fma(part, c, -product));
      add(product);
    }
  }

  int sign() const {
    if (count_ == 0) return 0;
    return parts_[count_ - 1] > 0 ? 1 : -1;
  }

 private:
  void add(double value) {
    if (value == 0) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const double sum = value + parts_[i];
      const double taken = sum - value;
      const double lost = (value - (sum - taken)) + (parts_[i] - taken);
      if (lost != 0) parts_[kept++] = lost;
      value = sum;
    }
    if (value != 0) parts_[kept++] = value;
    count_ = kept;
  }

  std::array<double, 24> parts_ = {};
  std::size_t count_ = 0;
};

}  // namespace

[[gnu::noinline]] int side_without_rounding(const Vec& a, const Vec& b, const Vec& c) {
  if (a == b || b == c || c == a) return 0;
  ExactSum sum;
  sum.add_product(a.x, b.y, c.z);
  sum.add_product(-a.x, b.z, c.y);
  sum.add_product(a.y, b.z, c.x);
  sum.add_product(-a.y, b.x, c.z);
  sum.add_product(a.z, b.x, c.y);
  sum.add_product(-a.z, b.y, c.x);
  return sum.sign();
}

Vec Surface::lift(Place place) const {
  if (!round_) return flushed({place.x, place.y, 1});
  // The two sides of the cut at ±180°, and all longitudes at a pole, must meet exactly.
  place = wrapped(place);
  const double radius = std::abs(place.y) == 90 ? 0 : std::cos(place.y * degree);
  const double east = std::abs(place.x) == 180 ? 0 : std::sin(place.x * degree);
  const Vec at = {radius * std::cos(place.x * degree), radius * east, std::sin(place.y * degree)};
  return flushed(at + off_centre);
}

Place Surface::drop(const Vec& at) const {
  if (!round_) return {at.x, at.y};
  const Vec from = at - off_centre;
  return {std::atan2(from.y, from.x) / degree,
          std::atan2(from.z, std::sqrt(from.x * from.x + from.y * from.y)) / degree};
}

Place Surface::wrapped(Place place) const {
  if (!round_) return place;
  if (std::abs(place.x) > 180) place.x -= std::copysign(360, place.x);
  return {place.x, std::clamp(place.y, -90.0, 90.0)};
}

Vec Surface::foot(const Vec& a, const Vec& b, const Vec& at) const {
  // Measured from the nearer end, since the other may be so far away that it swamps every digit.
  const bool a_is_nearer = square(at - a) <= square(at - b);
  const Vec& near = a_is_nearer ? a : b;
  Vec heading = (a_is_nearer ? b : a) - near;
  if (round_) heading = heading - dot(near, heading) * near;
  const double ahead = dot(at - near, heading);
  if (ahead <= 0) return near;
  return onto((round_ ? dot(at, near) : 1) * near + (ahead / square(heading)) * heading);
}

bool Surface::draws_true(Place a, Place middle, Place b) const {
  if (!round_) return true;
  const Vec from = lift(a);
  const Vec to = lift(b);
  const Vec by = lift(middle);
  if (norm(by - from) + norm(to - by) <= drawing_tolerance) return true;
  // Only a short line strays most at its middle.
  if (std::abs(middle.x - a.x) > 0.5 || std::abs(middle.y - a.y) > 0.5) return false;
  return std::abs(leftness(from, to, by)) <= drawing_tolerance * norm(to - from);
}

}  // namespace tessom::geo
