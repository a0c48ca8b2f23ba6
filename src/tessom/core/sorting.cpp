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

// Quickselect, with a partition that does not branch on the values.
void select_rank(std::span<double> values, std::size_t rank) {
  const auto partition = [&](const auto& goes_first) {
    std::size_t count = 0;
    for (double& each : values) {
      const double value = each;
      each = values[count];
      values[count] = value;
      count += goes_first(value) ? 1 : 0;
    }
    return count;
  };
  // The turns are limited, since some orders give a poor pivot every time.
  for (int turn = 0; turn < 40 && values.size() > 3; ++turn) {
    const double a = values[values.size() / 4];
    const double b = values[values.size() / 2];
    const double pivot = std::clamp(values[3 * values.size() / 4], std::min(a, b), std::max(a, b));
    std::size_t count = partition([&](double value) { return value < pivot; });
    if (count == 0) {
      count = partition([&](double value) { return value <= pivot; });
      if (rank < count) return;
    }
    values = rank < count ? values.first(count) : values.subspan(count);
    rank -= rank < count ? 0 : count;
  }
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
}

}  // namespace tessom
