#include "tessom/core/samples.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/random.h"

namespace tessom {

Samples::Samples(std::span<const float> values, std::size_t columns,
                 std::span<const double> weights)
    : values_(values), columns_(columns), rows_(columns == 0 ? 0 : values.size() / columns) {
  if (columns == 0 || values.size() % columns != 0) {
    fail("{} values do not make whole rows of {} columns", values.size(), columns);
  }
  *this = weighted(weights);

  const auto is_too_large = [](float value) {
    return std::abs(value) > static_cast<float>(largest_sample_value);
  };
  unsigned any_missing = 0;
  unsigned any_too_large = 0;
  for (const float value : values) {  // No early exit, so that it vectorises.
    any_missing |= static_cast<unsigned>(std::isnan(value));
    any_too_large |= static_cast<unsigned>(is_too_large(value));
  }
  has_missing_ = any_missing != 0;
  if (any_too_large != 0) {
    const auto at =
        static_cast<std::size_t>(std::ranges::find_if(values, is_too_large) - values.begin());
    fail("row {}, column {}: {} is beyond the limit of {:g}", at / columns + 1, at % columns + 1,
         values[at], largest_sample_value);
  }
}

Samples Samples::weighted(std::span<const double> weights) const {
  if (!weights.empty() && weights.size() != rows_) {
    fail("there are {} weights for {} rows", weights.size(), rows_);
  }
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (!std::isfinite(weights[row]) || weights[row] < 0) {
      fail("row {} has the weight {}; a weight must be 0 or more", row + 1, weights[row]);
    }
  }
  Samples samples = *this;
  samples.weights_ = weights;
  return samples;
}

Samples Samples::checked(std::span<const float> values, std::size_t columns,
                         std::span<const double> weights, bool has_missing) {
  Samples samples(values.first(0), columns);
  samples.values_ = values;
  samples.weights_ = weights;
  samples.rows_ = values.size() / columns;
  samples.has_missing_ = has_missing;
  return samples;
}

bool Samples::counts(std::size_t index) const {
  return weight(index) > 0 &&
         (!has_missing_ || std::ranges::any_of(row(index), [](float x) { return !std::isnan(x); }));
}

std::size_t known_columns(std::span<const float> row) {
  unsigned known = 0;
  for (const float value : row) known += static_cast<unsigned>(!std::isnan(value));
  return known;
}

std::vector<std::size_t> spread_rows(const Samples& samples, std::size_t wanted) {
  const bool all_count = !samples.has_missing() && !samples.has_weights();
  std::size_t usable = samples.rows();
  for (std::size_t row = 0; row < samples.rows() && !all_count; ++row) {
    usable -= samples.counts(row) ? 0 : 1;
  }

  std::vector<std::size_t> rows = spread_ranks(usable, wanted);
  if (all_count) return rows;
  std::size_t row = 0;
  std::size_t passed = 0;
  for (std::size_t& chosen : rows) {
    for (; passed <= chosen; ++row) passed += samples.counts(row) ? 1 : 0;
    chosen = row - 1;
  }
  return rows;
}

// One row from each of `wanted` equal runs: fair to sorted rows, and to periodic ones.
std::vector<std::size_t> spread_ranks(std::size_t rows, std::size_t wanted) {
  std::vector<std::size_t> ranks(std::min(wanted, rows));
  Random random(0);
  for (std::size_t run = 0; run < ranks.size(); ++run) {
    const std::size_t first = rows * run / ranks.size();
    ranks[run] = first + random.below(rows * (run + 1) / ranks.size() - first);
  }
  return ranks;
}

double weight_of(const Samples& samples, std::span<const std::size_t> rows) {
  double total = 0;
  for (const std::size_t row : rows) total += samples.weight(row);
  return total;
}

std::vector<double> column_sums(const Samples& samples, std::span<const std::size_t> rows) {
  std::vector<double> sums(2 * samples.columns());
  const std::span<double> weights = std::span(sums).subspan(samples.columns());
  for (const std::size_t row : rows) {
    const double weight = samples.weight(row);
    const auto values = samples.row(row);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const bool known = !std::isnan(values[k]);
      sums[k] += weight * (known ? values[k] : 0.0F);
      weights[k] += weight * (known ? 1.0F : 0.0F);
    }
  }
  return sums;
}

std::vector<double> mean_from(std::span<const double> column_sums) {
  std::vector<double> mean(column_sums.size() / 2);
  for (std::size_t k = 0; k < mean.size(); ++k) {
    const double weight = column_sums[mean.size() + k];
    mean[k] = weight > 0 ? column_sums[k] / weight : 0;
  }
  return mean;
}

std::vector<double> mean_of(const Samples& samples, std::span<const std::size_t> rows) {
  return mean_from(column_sums(samples, rows));
}

}  // namespace tessom
