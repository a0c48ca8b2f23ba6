// The sums that a scaling is learnt from. Those of two sets of rows add.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "tessom/preprocess/raw_features.h"

namespace tessom {

struct Moments {
  double origin = missing_value;  // The sums are taken about it.
  double weight = 0;
  double sum = 0;
  double squares = 0;
  double cubes = 0;
  double fourth_powers = 0;
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  double at_least = 0;  // The weight of the rows that have those two values.
  double at_greatest = 0;
  double one_row = 1;  // The least weight, or 1 if that is less.

  void add(double value, double row_weight) {
    if (std::isnan(value)) return;
    if (std::isnan(origin)) origin = value;
    const double offset = value - origin;
    weight += row_weight;
    sum += row_weight * offset;
    const double square = row_weight * offset * offset;
    squares += square;
    cubes += square * offset;
    fourth_powers += square * offset * offset;
    reach(value, row_weight, value, row_weight);
    one_row = std::min(one_row, row_weight);
  }

  void reach(double low, double at_low, double high, double at_high) {
    at_least = (low < least ? 0 : at_least) + (low <= least ? at_low : 0);
    at_greatest = (high > greatest ? 0 : at_greatest) + (high >= greatest ? at_high : 0);
    least = std::min(least, low);
    greatest = std::max(greatest, high);
  }

  Moments& operator+=(const Moments& other);

  // By more than rounding.
  bool varies() const;
  double mean() const { return origin + sum / weight; }
  double deviation() const { return std::sqrt((squares - sum * sum / weight) / weight); }
  double skewness() const;
  double kurtosis() const;  // 3 for normal values.
  // The same rows, with the sums taken about another origin.
  Moments about(double other_origin) const;
};

using Quartiles = std::array<double, 3>;  // About the origin.

// Calls `visit(measures, weight)` for each row that has a weight.
template <class Visit>
void for_each_weighted(const RawFeatures& measures, const std::vector<double>& weights,
                       std::size_t first, std::size_t last, const Visit& visit) {
  for_each_row(measures, first, last, [&](std::size_t row, std::span<const double> values) {
    const double weight = weights.empty() ? 1 : weights[row];
    if (weight > 0) visit(values, weight);
  });
}

// A feature's origin is its median in a few rows from all over the table. These are those rows,
// as runs from a first up to a last.
std::vector<std::array<std::size_t, 2>> origin_runs(std::size_t rows);

using ValuesByFeature = std::vector<std::vector<double>>;

void add_known_values(const RawFeatures& measures, const std::vector<double>& weights,
                      std::size_t first, std::size_t last, ValuesByFeature& values);

// Of no rows yet.
std::vector<Moments> moments_about_medians(ValuesByFeature values);

void add_rows(const RawFeatures& measures, const std::vector<double>& weights, std::size_t threads,
              std::vector<Moments>& moments);

}  // namespace tessom
