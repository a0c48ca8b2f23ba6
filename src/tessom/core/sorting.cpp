#include "tessom/core/sorting.h"

#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace tessom {

// A radix sort, from the lowest byte up.
SortedValues sorted_values(std::span<const float> values) {
  const auto byte_of = [](float value, std::size_t index) {
    // So changed, the bits of floats are in their order. Adding 0 makes -0 the same as 0.
    const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
    const std::uint32_t key = bits ^ ((0U - (bits >> 31U)) | 0x80000000U);
    return (key >> (8 * index)) & 0xFFU;
  };
  SortedValues sorted(values.size());
  std::array<std::array<std::uint32_t, 256>, 4> places = {};
  std::size_t known = 0;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    sorted[known++] = {values[i], i};
    for (std::size_t index = 0; index < places.size(); ++index) {
      ++places[index][byte_of(values[i], index)];
    }
  }
  sorted.resize(known);
  SortedValues spare(known);
  for (std::size_t index = 0; index < places.size(); ++index) {
    auto& next = places[index];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const auto& each : sorted) spare[next[byte_of(each.first, index)]++] = each;
    sorted.swap(spare);
  }
  return sorted;
}

}  // namespace tessom
