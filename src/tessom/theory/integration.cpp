#include "tessom/theory/integration.h"

#include <cmath>
#include <vector>

#include "tessom/theory/estimate.h"

namespace tessom::theory {
namespace {

double integrand_at(Integrand integrand, std::span<const double> point) {
  if (integrand == Integrand::step) return point[0] < step_edge ? 1 : 0;
  double product = 1;
  double squares = 0;
  for (const double x : point) {
    product *= std::cos(x);
    squares += x * x;
  }
  return integrand == Integrand::cosine ? product : squares;
}

}  // namespace

double exact_value(const Integral& wanted) {
  if (wanted.integrand == Integrand::step) return cumulative(wanted.density, step_edge);
  const double on_line = integral(wanted.density, support(wanted.density), [&](double x) {
    return integrand_at(wanted.integrand, {&x, 1});
  });
  const auto dimensions = static_cast<double>(wanted.dimensions);
  return wanted.integrand == Integrand::cosine ? std::pow(on_line, dimensions)
                                               : on_line * dimensions;
}

double quantized_value(Integrand integrand, const Quantizer& quantizer) {
  double sum = 0;
  for (std::size_t i = 0; i < quantizer.points.rows(); ++i) {
    sum += quantizer.probabilities[i] * integrand_at(integrand, quantizer.points.row(i));
  }
  return sum;
}

double monte_carlo_error(const Integral& wanted, std::size_t points, std::size_t runs,
                         const Effort& effort) {
  const double exact = exact_value(wanted);
  std::vector<double> squares(runs);
  for_each_run(runs, effort, [&](Run& run) {
    report(run.progress, 0);
    std::vector<double> input(wanted.dimensions);
    double sum = 0;
    for (std::size_t i = 0; i < points; ++i) {
      for (double& x : input) x = draw(wanted.density, run.random);
      sum += integrand_at(wanted.integrand, input);
    }
    squares[run.index] = std::pow(sum / static_cast<double>(points) - exact, 2);
  });
  return std::sqrt(estimate_of(squares).mean);
}

}  // namespace tessom::theory
