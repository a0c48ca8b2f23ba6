// Sorting the columns of a wide table, where a comparison sort would take most of the time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace tessom {

using SortedValues = std::vector<std::pair<float, std::uint32_t>>;  // Each with its place.

// Those that are not missing, in rising order. Equal values keep their order.
SortedValues sorted_values(std::span<const float> values);

// As std::nth_element, but several times as fast on values in no order. None may be missing.
void select_rank(std::span<double> values, std::size_t rank);

// A stable sort by each item's `value`, which must not be missing.
template <class Item>
void sort_by_value(std::vector<Item>& items) {
  if (items.size() > 128) {
    std::vector<float> keys(items.size());
    std::ranges::transform(items, keys.begin(), [](const Item& item) {
      return static_cast<float>(std::clamp(item.value, -3e38, 3e38));
    });
    std::vector<Item> sorted;
    sorted.reserve(items.size());
    for (const auto& [key, place] : sorted_values(keys)) sorted.push_back(items[place]);
    items = std::move(sorted);
  }
  // Only values that differ beyond a float's digits can still be out of order.
  if (!std::ranges::is_sorted(items, {}, &Item::value)) {
    std::ranges::stable_sort(items, {}, &Item::value);
  }
}

}  // namespace tessom
