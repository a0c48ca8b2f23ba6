// Starts to fetch memory into the cache.
#pragma once

#include <hwy/cache_control.h>

#include <cstddef>
#include <span>

namespace tessom {

// Forced inline, or GCC drops the call as doing nothing.
HWY_INLINE void prefetch(std::span<const float> row) {
  constexpr std::size_t floats_in_line = 16;
  for (std::size_t k = 0; k < row.size(); k += floats_in_line) hwy::Prefetch(&row[k]);
  hwy::Prefetch(&row.back());
}

}  // namespace tessom
