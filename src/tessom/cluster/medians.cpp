#include "tessom/cluster/medians.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include "tessom/core/parallel.h"
#include "tessom/core/sorting.h"
#include "tessom/core/text.h"
#include "tessom/model/imputation.h"

namespace tessom {
namespace {

constexpr std::size_t most_held_values = std::size_t{1} << 25U;

// Halfway between 1.917 and 1.919 is 1.918, and not 1.9180000000000001.
double halfway(double a, double b) {
  const double middle = std::midpoint(a, b);
  const double rounded = parse_number(fmt::format("{:.15g}", middle)).value_or(middle);
  return std::abs(rounded - middle) < 1e-6 * (b - a) ? rounded : middle;
}

// The 38.9 of a float32 column is 38.900001525878906 as a double.
double as_written(double value) {
  if (!(std::abs(value) <= std::numeric_limits<float>::max())) return value;
  const auto narrow = static_cast<float>(value);
  const bool is_short = parse_number(fmt::format("{:.10g}", value)) == value;
  if (narrow != value || is_short || value == std::round(value)) return value;
  return parse_number(fmt::format("{}", narrow)).value_or(value);
}

// It reorders the values.
double plain_median(std::span<double> values) {
  const auto end =
      std::remove_if(values.begin(), values.end(), [](double value) { return std::isnan(value); });
  values = {values.begin(), end};
  if (values.empty()) return missing_value;
  const std::size_t half = values.size() / 2;
  select_rank(values, half);
  if (values.size() % 2 == 1) return as_written(values[half]);
  return halfway(as_written(std::ranges::max(values.first(half))), as_written(values[half]));
}

// `weights` is empty where the values weigh alike.
double typical_value(const Feature& feature, std::span<double> values,
                     std::span<const double> weights) {
  if (!feature.category && weights.empty()) return plain_median(values);
  std::vector<Weighed> known;
  double total = 0;
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    if (std::isnan(values[i])) continue;
    if (!feature.category) known.push_back({values[i], weight});
    total += weight;
    sum += weight * values[i];
  }
  if (!feature.category) return as_written(middle_value(std::move(known)));
  return total > 0 ? sum / total : missing_value;
}

}  // namespace

double middle_value(std::vector<Weighed> values) {
  constexpr double rounding = 1e-12;
  std::erase_if(values, [](const Weighed& each) { return each.weight == 0; });
  const std::vector<double> ends =
      weighted_quantiles(std::move(values), {0.5 - rounding, 0.5 + rounding});
  return halfway(ends[0], ends[1]);
}

Matrix<double> medians_of_sets(const Map& map, const Table& table, const Placement& placement,
                               const std::vector<std::size_t>& set_of_row, std::size_t sets,
                               std::size_t threads) {
  // The rows of each set are put side by side.
  std::vector<std::size_t> starts(sets + 2);
  for (const std::size_t set : set_of_row) ++starts[std::min(set, sets) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::size_t> next = starts;
  std::vector<std::size_t> places(table.rows);
  std::vector<double> weights(placement.weights.size());
  for (std::size_t row = 0; row < table.rows; ++row) {
    places[row] = next[std::min(set_of_row[row], sets)]++;
    if (!weights.empty()) weights[places[row]] = placement.weights[row];
  }

  const Preparation plain = without_scaling(map.preparation);
  const RawFeatures features(table, plain);
  Matrix<double> medians(sets, features.width());
  const std::size_t batch = std::clamp<std::size_t>(
      most_held_values / std::max<std::size_t>(table.rows, 1), 1, features.width());
  Matrix<double> held(batch, table.rows);
  for (std::size_t start = 0; start < features.width(); start += batch) {
    const std::size_t count = std::min(batch, features.width() - start);
    const auto hold = [&](std::size_t row, std::span<const double> values) {
      for (std::size_t i = 0; i < count; ++i) held(i, places[row]) = values[start + i];
    };
    parallel_for(table.rows, 1U << 14U, threads, [&](std::size_t first, std::size_t last) {
      for_each_row(features, first, last, hold);
    });
    parallel_for(count, 1, threads, [&](std::size_t i, std::size_t /*last*/) {
      for (std::size_t set = 0; set < sets; ++set) {
        const std::size_t size = starts[set + 1] - starts[set];
        medians(set, start + i) = typical_value(
            plain.features[start + i], held.row(i).subspan(starts[set], size),
            weights.empty() ? std::span<double>() : std::span(weights).subspan(starts[set], size));
      }
    });
  }
  return medians;
}

}  // namespace tessom
