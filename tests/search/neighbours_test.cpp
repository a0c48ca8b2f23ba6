#include "tessom/search/neighbours.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "search/targets.h"
#include "tessom/core/random.h"

namespace tessom::test {
namespace {

std::vector<std::uint32_t> by_distance_from(const Matrix<float>& points,
                                            std::vector<std::uint32_t> searched, std::size_t own) {
  const std::size_t from = searched[own];
  searched.erase(searched.begin() + static_cast<std::ptrdiff_t>(own));
  std::ranges::stable_sort(searched, {}, [&](std::size_t other) {
    float square = 0;
    for (std::size_t k = 0; k < points.rows(); ++k) {
      square += (points(k, from) - points(k, other)) * (points(k, from) - points(k, other));
    }
    return square;
  });
  return searched;
}

RC_GTEST_PROP(Neighbours, AreThoseOfAStableSort, (std::uint64_t seed)) {
  Random random(seed);
  const std::size_t size = 1 + random.below(random.below(2) == 0 ? 20 : 500);
  const std::size_t levels = random.below(2) == 0 ? 1 + random.below(4) : 1'000'000;
  const float scale = std::ldexp(1.0F, static_cast<int>(random.below(100)) - 80);
  Matrix<float> points(1 + random.below(5), size);
  for (float& value : points.values()) value = scale * static_cast<float>(random.below(levels));
  const std::size_t cut = random.below(size);
  const std::vector<PointRun> runs = {{cut, size}, {random.below(cut + 1), cut}};
  std::vector<std::uint32_t> searched;
  for (const PointRun& run : runs) {
    for (std::size_t i = run.first; i < run.last; ++i) searched.push_back(i);
  }
  const std::size_t first = random.below(searched.size());
  const PointRun own = {first, std::min(first + 3, searched.size())};
  const std::size_t count = 1 + random.below(random.below(2) == 0 ? 40 : 400);
  for (std::size_t i = own.first; i < own.last; ++i) {
    std::vector<std::uint32_t> expected = by_distance_from(points, searched, i);
    expected.resize(std::min(count, expected.size()));
    on_every_target([&] {
      const Matrix<std::uint32_t> found = nearest_points(points, runs, own, count);
      RC_ASSERT(std::ranges::equal(found.row(i - own.first), expected));
    });
  }
}

}  // namespace
}  // namespace tessom::test
