#include "tessom/core/sorting.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <vector>

#include "tessom/core/random.h"

namespace tessom::test {
namespace {

struct Item {
  double value;
  std::size_t place;
  bool operator==(const Item&) const = default;
};

RC_GTEST_PROP(Sorting, EqualsAStableSort, (std::uint64_t seed)) {
  Random random(seed);
  const std::vector<double> scales = {1, -1, 0, -0.0, 1e-50, 1e30, -1e300};
  const double offset = random.below(2) == 0 ? 0 : 1e9;  // Then floats cannot tell them apart.
  std::vector<Item> items(random.below(600));
  for (std::size_t place = 0; Item & item : items) {
    const auto whole = static_cast<double>(random.below(50));
    item = {offset + whole * scales[random.below(scales.size())], place++};
  }
  std::vector<Item> expected = items;
  std::ranges::stable_sort(expected, {}, &Item::value);
  sort_by_value(items);
  RC_ASSERT(items == expected);
}

RC_GTEST_PROP(SelectRank, PutsTheValueWhereASortWould, (std::uint64_t seed)) {
  Random random(seed);
  std::vector<double> values(1 + random.below(300));
  const std::size_t levels = 1 + random.below(random.below(2) == 0 ? 5 : 1000);
  for (double& value : values) value = static_cast<double>(random.below(levels));
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  const std::size_t rank = random.below(values.size());
  select_rank(values, rank);
  std::ranges::sort(std::span(values).first(rank));
  std::ranges::sort(std::span(values).subspan(rank + 1));
  RC_ASSERT(values == sorted);
}

}  // namespace
}  // namespace tessom::test
