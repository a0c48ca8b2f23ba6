#include "tessom/cluster/agreement.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tessom {
namespace {

std::vector<double> column_totals(const Matrix<double>& shared) {
  std::vector<double> totals(shared.columns());
  for (std::size_t i = 0; i < shared.values().size(); ++i) {
    totals[i % shared.columns()] += shared.values()[i];
  }
  return totals;
}

double row_total(const Matrix<double>& shared, std::size_t row) {
  return std::accumulate(shared.row(row).begin(), shared.row(row).end(), 0.0);
}

}  // namespace

double adjusted_rand_index(const Matrix<double>& shared, std::size_t rows) {
  const double total = std::accumulate(shared.values().begin(), shared.values().end(), 0.0);
  const auto pairs = [&](double weight) {
    const double count = weight / total * static_cast<double>(rows);
    return count * (count - 1) / 2;
  };
  double in_both = 0;
  double in_first = 0;
  double in_second = 0;
  for (const double weight : shared.values()) in_both += pairs(weight);
  for (std::size_t i = 0; i < shared.rows(); ++i) in_first += pairs(row_total(shared, i));
  for (const double weight : column_totals(shared)) in_second += pairs(weight);
  const double by_chance = in_first * in_second / pairs(total);
  const double room = (in_first + in_second) / 2 - by_chance;
  return room > 0 ? (in_both - by_chance) / room : 1;
}

}  // namespace tessom
