// The search for a row or two, which would leave most of a block's lanes empty.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "tessom/search/block_search.h"

namespace tessom {
namespace {

// It stops early, with a part of the sum, once that is beyond `enough`.
float square_up_to(std::span<const float> row, const float* prototype, float enough) {
  constexpr std::size_t width = 16;
  constexpr std::size_t columns_between_looks = 128;
  std::array<float, width> sums = {};  // Separate, so that the compiler may put them in lanes.
  std::size_t first = 0;
  while (first + width <= row.size()) {
    for (std::size_t k = 0; k < width; ++k) {
      const float difference = row[first + k] - prototype[first + k];
      sums[k] += difference * difference;
    }
    first += width;
    if (first % columns_between_looks != 0) continue;
    if (const float part = std::reduce(sums.begin(), sums.end()); part > enough) return part;
  }
  float sum = std::reduce(sums.begin(), sums.end());
  for (; first < row.size(); ++first) {
    sum += (row[first] - prototype[first]) * (row[first] - prototype[first]);
  }
  return sum;
}

}  // namespace

RowList search_lone_rows(const Samples& samples, const RowList& rows, const Prototypes& prototypes,
                         std::span<Unit> winners) {
  // The most that this order of adding and search_by_differences() could disagree by.
  constexpr float underflow = 1e-30F;
  const float rounding =
      2 * static_cast<float>(samples.columns() + 2) * std::numeric_limits<float>::epsilon();
  const auto close_to = [&](float square) { return square * (1 + rounding) + underflow; };
  RowList doubtful;
  for (const std::size_t row : rows) {
    float best = std::numeric_limits<float>::infinity();
    float second = best;
    for (Unit unit = 0; unit < prototypes.rows(); ++unit) {
      const float square =
          square_up_to(samples.row(row), prototypes.row(unit).data(), close_to(best));
      second = std::min(second, std::max(best, square));
      if (square < best) {
        best = square;
        winners[row] = unit;
      }
    }
    if (second <= close_to(best)) doubtful.push_back(row);
  }
  return doubtful;
}

}  // namespace tessom
