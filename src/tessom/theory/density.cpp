#include "tessom/theory/density.h"

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <numbers>

namespace tessom::theory {

Interval support(Density density) {
  if (density == Density::normal) return {-14, 14};
  return {0, density == Density::exponential ? 100.0 : 1.0};
}

double density_at(Density density, double x) {
  const Interval where = support(density);
  if (x < where.from || x > where.to) return 0;
  switch (density) {
    case Density::linear:
      return 2 * x;
    case Density::normal:
      return std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    case Density::exponential:
      return std::exp(-x);
    default:
      return 1;
  }
}

double cumulative(Density density, double x) {
  x = std::clamp(x, support(density).from, support(density).to);
  switch (density) {
    case Density::linear:
      return x * x;
    case Density::normal:
      return std::erfc(-x / std::numbers::sqrt2) / 2;
    case Density::exponential:
      return -std::expm1(-x);
    default:
      return x;
  }
}

double quantile(Density density, double share, double power) {
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  switch (density) {
    case Density::linear:
      return std::pow(share, 1 / (1 + power));
    case Density::normal:
      return -std::sqrt(2 / power) * boost::math::erfc_inv(2 * share, InDouble());
    case Density::exponential:
      return -std::log1p(-share) / power;
    default:
      return share;
  }
}

std::vector<double> even_quantiles(Density density, std::size_t count, double power) {
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(count);
    values[i] = quantile(density, share, power);
  }
  return values;
}

double draw(Density density, Random& random) {
  return quantile(density, std::max(random.uniform(), 0x1p-54));
}

double integral(Density density, Interval interval, const std::function<double(double)>& g) {
  // On pieces this short, ten nodes give every digit for each of the densities.
  constexpr double longest_piece = 0.5;
  const double from = std::max(interval.from, support(density).from);
  const double to = std::min(interval.to, support(density).to);
  if (to <= from) return 0;
  const auto weighted = [&](double x) { return g(x) * density_at(density, x); };
  const double pieces = std::ceil((to - from) / longest_piece);
  double sum = 0;
  for (int piece = 0; piece < pieces; ++piece) {
    sum += boost::math::quadrature::gauss<double, 10>::integrate(
        weighted, std::lerp(from, to, piece / pieces), std::lerp(from, to, (piece + 1) / pieces));
  }
  return sum;
}

Matrix<double> even_shares(std::size_t count, std::size_t dimensions, Random& random) {
  std::vector<std::uint64_t> flips(dimensions);
  for (std::uint64_t& flip : flips) flip = random.below(std::size_t{1} << 32U);
  boost::random::sobol sequence(dimensions);
  Matrix<double> shares(count, dimensions);
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t k = 0; k < dimensions; ++k) {
      // Boost leaves out the first point, without which a power of two is not evenly spread.
      const std::uint64_t digits = row == 0 ? 0 : sequence() >> 32U;
      shares(row, k) = (static_cast<double>(digits ^ flips[k]) + 0.5) * 0x1p-32;
    }
  }
  return shares;
}

}  // namespace tessom::theory
