// Distances in the input space.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "tessom/core/choice.h"

namespace tessom {

enum class Metric : std::uint8_t { euclidean, manhattan, chebyshev, cosine, bray_curtis, jaccard };

// Each has its traits in metric_traits-inl.h.
inline constexpr auto metric_names = std::to_array<std::string_view>(
    {"euclidean", "manhattan", "chebyshev", "cosine", "bray-curtis", "jaccard"});

inline Names names(Metric /*tag*/) {
  return metric_names;
}

struct MetricFacts {
  bool has_origin = false;   // Distances change if the data is centred.
  bool is_angle = false;     // A row's length plays no part.
  bool of_counts = false;    // No value may be negative.
  bool of_presence = false;  // A count above 0 is taken as 1.

  // A distance as a square. 1 - cos is one already: half that of a chord.
  double squared(double distance) const { return is_angle ? distance : distance * distance; }
};
MetricFacts facts_of(Metric metric);

// In double, over the row's known columns, and NaN if there are none.
double distance(Metric metric, std::span<const float> row, std::span<const float> prototype);

// A run of columns with a metric of its own.
struct LayerMetric {
  std::size_t columns = 0;
  Metric metric = Metric::euclidean;
  double share = 1;   // Of a typical squared distance.
  double factor = 1;  // For its own squared distance.

  bool operator==(const LayerMetric&) const = default;
};

// One metric for a whole row, or one for each of its layers. See docs/layers.md.
struct RowMetric {
  RowMetric(Metric whole = Metric::euclidean) : metric(whole) {}  // NOLINT(*-explicit-*)
  // Without layers it is `whole`.
  RowMetric(Metric whole, std::vector<LayerMetric> parts)
      : metric(parts.empty() ? whole : Metric::euclidean), layers(std::move(parts)) {}

  Metric metric;  // Layers add up as the columns of the Euclidean metric do.
  std::vector<LayerMetric> layers;

  // Whether `metric` alone would find other winners.
  bool is_mixed() const;
};

double distance(const RowMetric& metric, std::span<const float> row,
                std::span<const float> prototype);

}  // namespace tessom
