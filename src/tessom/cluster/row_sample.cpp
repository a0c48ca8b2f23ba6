#include "tessom/cluster/row_sample.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/random.h"
#include "tessom/core/sorting.h"

namespace tessom {

std::size_t enough_rows(std::size_t columns) {
  return std::clamp<std::size_t>(400'000 / columns, 1000, 5000);
}

// Selection sampling (Knuth, algorithm S), which needs no list of all the rows.
std::vector<std::size_t> sampled_rows(const Placement& placement, std::size_t most) {
  std::size_t left = placement.counted_rows();
  Random random(1);
  std::vector<std::size_t> chosen;
  for (std::size_t row = 0; left > 0 && chosen.size() < most; ++row) {
    if (placement.counts(row) && random.below(left--) < most - chosen.size()) chosen.push_back(row);
  }
  return chosen;
}

std::vector<double> weighted_quantiles(std::vector<Weighed> values,
                                       const std::vector<double>& shares) {
  std::erase_if(values, [](const Weighed& each) { return std::isnan(each.value); });
  sort_by_value(values);
  for (std::size_t i = 1; i < values.size(); ++i) values[i].weight += values[i - 1].weight;
  std::vector<double> quantiles(shares.size(), missing_value);
  for (std::size_t i = 0; i < shares.size() && !values.empty(); ++i) {
    const double below = shares[i] * values.back().weight;
    quantiles[i] = std::ranges::lower_bound(values, below, {}, &Weighed::weight)->value;
  }
  return quantiles;
}

double weighted_median(std::vector<Weighed> values) {
  return weighted_quantiles(std::move(values), {0.5})[0];
}

}  // namespace tessom
