#include "tessom/preprocess/logicle.h"

#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "tessom/search/vector_math.h"

namespace tessom {
namespace {

using boost::math::tools::newton_raphson_iterate;
using std::numbers::ln10;

constexpr int root_bits = 48;

// The scale is the inverse of a biexponential, which has no closed form. It differs from asinh by
// little and smoothly, so a short table of cubics gives it to about nine digits.
class Biexponential {
 public:
  explicit Biexponential(double width) : width_(width) {
    // The ratio of the two exponents that puts the inflection at zero.
    const auto condition = [&](double log_ratio) {
      const double ratio = std::exp(log_ratio);
      return std::pair(2 * log_ratio + width * ln10 * (1 + ratio), 2 + width * ln10 * ratio);
    };
    ratio_ = std::exp(newton_raphson_iterate(condition, -width, -8.0, 1.0, root_bits));
    knots_.push_back({0, 1});
    while (knots_.size() < knot_count) {
      const double z = static_cast<double>(knots_.size()) * knot_step;
      const double wanted = slope(0) * std::sinh(z);
      const auto miss = [&](double t) { return std::pair(at(t) - wanted, slope(t)); };
      const auto [last, rise] = knots_.back();
      const double t =
          newton_raphson_iterate(miss, last + rise * knot_step, last, last + 1, root_bits);
      knots_.push_back({t, slope(0) * std::cosh(z) / slope(t)});
    }
  }

  double width() const { return width_; }

  // For t from 0 on, in natural logarithms past the place of zero.
  double at(double t) const { return std::expm1(t) - std::expm1(-ratio_ * t) / (ratio_ * ratio_); }
  double slope(double t) const { return std::exp(t) + std::exp(-ratio_ * t) / ratio_; }
  double at_top() const { return at((Logicle::decades - width_) * ln10); }

  // The t for which at(t) is slope(0)·sinh(z).
  double inverse(double z) const {
    constexpr double end = (knot_count - 1) * knot_step;
    if (!(z < end)) return knots_.back().value + (z - end);
    const auto index = static_cast<std::size_t>(z / knot_step);
    const double u = z / knot_step - static_cast<double>(index);
    const Knot& a = knots_[index];
    const Knot& b = knots_[index + 1];
    const double rise = b.value - a.value;
    const double bend = (1 - u) * (a.slope * knot_step - rise) - u * (b.slope * knot_step - rise);
    return a.value + u * (rise + (1 - u) * bend);
  }

 private:
  struct Knot {
    double value;
    double slope;
  };

  static constexpr double knot_step = 1.0 / 64;
  static constexpr std::size_t knot_count = 24 * 64 + 1;

  double width_;
  double ratio_;
  std::vector<Knot> knots_;
};

// A map's channels share one width.
const Biexponential& biexponential_of(double width) {
  thread_local std::optional<Biexponential> last;
  return last && last->width() == width ? *last : last.emplace(width);
}

}  // namespace

void Logicle::measure(std::span<double> values) const {
  const Biexponential& curve = biexponential_of(width);
  take_asinh(values, top / curve.at_top() * curve.slope(0));
  for (double& z : values) z = width + std::copysign(curve.inverse(std::abs(z)), z) / ln10;
}

double Logicle::value(double measure) const {
  const Biexponential& curve = biexponential_of(width);
  const double size = top / curve.at_top() * curve.at(std::abs(measure - width) * ln10);
  return std::copysign(size, measure - width);
}

}  // namespace tessom
