#include "tessom/search/metric.h"

#include "tessom/core/samples.h"
#include "tessom/search/simd_config.h"

#include "tessom/search/metric_traits-inl.h"

namespace tessom {

MetricFacts facts_of(Metric metric) {
  return HWY_NAMESPACE::with_traits(metric, [](auto traits) { return traits.facts; });
}

double distance(Metric metric, std::span<const float> row, std::span<const float> prototype) {
  const std::size_t known = known_columns(row);
  if (known == 0) return missing_value;
  const HWY_NAMESPACE::KnownPairs pairs = {
      row, prototype, static_cast<double>(row.size()) / static_cast<double>(known)};
  return HWY_NAMESPACE::with_traits(metric, [&](auto traits) { return traits.distance(pairs); });
}

}  // namespace tessom
