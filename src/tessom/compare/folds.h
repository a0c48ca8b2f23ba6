// Which rows each round of a cross-validation holds out, and how many rounds it takes for a
// difference to show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tessom {

inline constexpr double significance_level = 0.05;

// Each repeat shuffles `rows` and deals them into `folds` parts. A part's rows are in rising order.
std::vector<std::vector<std::size_t>> deal_folds(std::vector<std::size_t> rows, std::size_t folds,
                                                 std::size_t repeats, std::uint64_t seed);

// The fewest folds on which one of `candidates` beating another every time is significant, by
// Wilcoxon's test with Holm's correction for all the pairs. No test is trusted on fewer.
std::size_t folds_to_detect(std::size_t candidates);

}  // namespace tessom
