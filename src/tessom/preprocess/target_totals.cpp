#include "tessom/preprocess/target_totals.h"

#include <algorithm>
#include <cmath>

#include "tessom/preprocess/raw_features.h"

namespace tessom {

void add_targets(const Table& table, const Preparation& target, const Placement& placement,
                 Matrix<double>& totals) {
  const auto add = [&](std::size_t row, std::span<const double> values) {
    if (!placement.counts(row)) return;
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return;
    const std::span<double> own = totals.row(placement.winners[row]);
    for (std::size_t k = 0; k < values.size(); ++k) own[k] += placement.weight(row) * values[k];
    own.back() += placement.weight(row);
  };
  for_each_row(RawFeatures(table, target), 0, table.rows, add);
}

}  // namespace tessom
