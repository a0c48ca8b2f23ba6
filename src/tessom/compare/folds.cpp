#include "tessom/compare/folds.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/random.h"
#include "tessom/core/text.h"

namespace tessom {

std::vector<std::vector<std::size_t>> deal_folds(std::vector<std::size_t> rows, std::size_t folds,
                                                 std::size_t repeats, std::uint64_t seed) {
  constexpr std::size_t most_folds = 100'000;
  if (folds < 2) fail("⟦folds⟧ cannot be {}; it must be 2 or more", folds);
  if (rows.size() < folds) {
    fail("there are fewer rows than folds: {} to hold out, and {} folds; lower ⟦folds⟧",
         counted(rows.size(), "row"), folds);
  }
  if (repeats == 0 || repeats > most_folds / folds) {
    fail("⟦repeats⟧ cannot be {}; it must be 1 or more, with at most {} folds in all", repeats,
         most_folds);
  }
  Random random(seed);
  std::vector<std::vector<std::size_t>> parts(folds * repeats);
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    random.shuffle(rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      parts[repeat * folds + i % folds].push_back(rows[i]);
    }
  }
  for (std::vector<std::size_t>& part : parts) std::ranges::sort(part);
  return parts;
}

std::size_t folds_to_detect(std::size_t candidates) {
  // On n folds the least p is 2/2^n, and Holm multiplies the least by the number of pairs.
  double p = static_cast<double>(candidates) * static_cast<double>(candidates - 1) / 2;
  std::size_t folds = 1;
  for (; p >= significance_level; ++folds) p /= 2;
  return folds;
}

}  // namespace tessom
