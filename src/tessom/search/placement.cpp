#include "tessom/search/placement.h"

#include <algorithm>

namespace tessom {

std::size_t Placement::counted_rows() const {
  if (weights.empty()) return winners.size() - unplaced_rows();
  std::size_t count = 0;
  for (std::size_t row = 0; row < winners.size(); ++row) count += counts(row) ? 1 : 0;
  return count;
}

std::size_t Placement::unplaced_rows() const {
  return static_cast<std::size_t>(std::ranges::count(winners, no_unit));
}

std::vector<double> Placement::hits(std::size_t units) const {
  std::vector<double> totals(units);
  for (std::size_t row = 0; row < winners.size(); ++row) {
    if (counts(row)) totals[winners[row]] += weight(row);
  }
  return totals;
}

}  // namespace tessom
