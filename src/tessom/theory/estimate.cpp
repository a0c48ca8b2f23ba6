#include "tessom/theory/estimate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tessom::theory {

Estimate estimate_of(std::span<const double> values) {
  if (values.empty()) return {NAN, NAN};
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1) / count) : NAN};
}

double power_between(std::span<const double> x, std::span<const double> y) {
  std::vector<double> logs(x.size());
  std::ranges::transform(x, logs.begin(), [](double value) { return std::log(value); });
  const double centre = estimate_of(logs).mean;
  double squares = 0;
  double products = 0;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    squares += (logs[i] - centre) * (logs[i] - centre);
    products += (logs[i] - centre) * std::log(y[i]);
  }
  return squares > 1e-20 && std::isfinite(products) ? products / squares : NAN;
}

}  // namespace tessom::theory
