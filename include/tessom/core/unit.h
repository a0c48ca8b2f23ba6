// The number of a unit of a map.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace tessom {

using Unit = std::uint32_t;

// Stands for the winner of a row with nothing known, and the runner-up on a map of one unit.
inline constexpr Unit no_unit = std::numeric_limits<Unit>::max();

inline constexpr std::size_t most_units = 1'000'000;

}  // namespace tessom
