// Distances in the input space.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "tessom/core/choice.h"

namespace tessom {

enum class Metric : std::uint8_t { euclidean, manhattan, chebyshev, cosine, bray_curtis };

// Each has its traits in metric_traits-inl.h.
inline constexpr auto metric_names = std::to_array<std::string_view>(
    {"euclidean", "manhattan", "chebyshev", "cosine", "bray-curtis"});

inline Names names(Metric /*tag*/) {
  return metric_names;
}

struct MetricFacts {
  bool has_origin = false;  // Distances change if the data is centred.
  bool is_angle = false;    // A row's length plays no part.

  // A distance as a square. 1 - cos is one already: half that of a chord.
  double squared(double distance) const { return is_angle ? distance : distance * distance; }
};
MetricFacts facts_of(Metric metric);

// In double, over the row's known columns, and NaN if there are none.
double distance(Metric metric, std::span<const float> row, std::span<const float> prototype);

}  // namespace tessom
