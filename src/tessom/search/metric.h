// Distances in the input space.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "tessom/core/choice.h"

namespace tessom {

enum class Metric : std::uint8_t { euclidean, manhattan, chebyshev, cosine };

inline Names names(Metric /*tag*/) {
  static constexpr std::array<std::string_view, 4> all = {"euclidean", "manhattan", "chebyshev",
                                                          "cosine"};
  return all;
}

// In double, over the row's known columns, and NaN if there are none. The Euclidean and Manhattan
// sums are multiplied by all/known. The cosine distance is 1 - cos, and 1 from a zero vector.
double distance(Metric metric, std::span<const float> row, std::span<const float> prototype);

}  // namespace tessom
