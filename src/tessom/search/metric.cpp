#include "tessom/search/metric.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/samples.h"

namespace tessom {

double distance(Metric metric, std::span<const float> row, std::span<const float> prototype) {
  const std::size_t known = known_columns(row);
  if (known == 0) return missing_value;
  const auto fold = [&](auto add) {
    double total = 0;
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (!std::isnan(row[k])) total = add(total, double{row[k]}, double{prototype[k]});
    }
    return total;
  };
  const double all_over_known = static_cast<double>(row.size()) / static_cast<double>(known);
  switch (metric) {
    case Metric::euclidean:
      return std::sqrt(all_over_known * fold([](double sum, double x, double w) {
                         return sum + (x - w) * (x - w);
                       }));
    case Metric::manhattan:
      return all_over_known *
             fold([](double sum, double x, double w) { return sum + std::abs(x - w); });
    case Metric::chebyshev:
      return fold([](double most, double x, double w) { return std::max(most, std::abs(x - w)); });
    case Metric::cosine:
      break;
  }
  const double product = fold([](double sum, double x, double w) { return sum + x * w; });
  const double lengths = std::sqrt(fold([](double sum, double x, double) { return sum + x * x; }) *
                                   fold([](double sum, double, double w) { return sum + w * w; }));
  return lengths > 0 ? std::clamp(1 - product / lengths, 0.0, 2.0) : 1;
}

}  // namespace tessom
