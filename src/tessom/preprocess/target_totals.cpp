#include "tessom/preprocess/target_totals.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/table/names.h"
#include "tessom/table/with_columns.h"

namespace tessom {

bool is_missing_class(std::string_view cell) {
  constexpr std::array words = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "?"};
  return std::ranges::count(words, cell) > 0;
}

std::optional<Table> targets_in(const Table& table, const Preparation& target) {
  const ColumnFinder finder(table);
  std::vector<const Column*> columns;
  for (const FeatureColumn& column : feature_columns_of(target)) {
    const std::optional<std::size_t> index = finder.find(column.name);
    if (!index) return std::nullopt;
    columns.push_back(&table.columns[*index]);
  }
  return only_columns(table, columns);
}

void add_targets(const Table& table, const Preparation& target, const Placement& placement,
                 Matrix<double>& totals) {
  const auto add = [&](std::size_t row, std::span<const double> values) {
    if (!placement.counts(row)) return;
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return;
    const std::span<double> own = totals.row(placement.winners[row]);
    for (std::size_t k = 0; k < values.size(); ++k) own[k] += placement.weight(row) * values[k];
    own.back() += placement.weight(row);
  };
  const std::optional<Table> targets = targets_in(table, target);
  if (!targets) fail("{} lacks the target, {}", table.source, quote(target.features[0].column));
  for_each_row(RawFeatures(*targets, target), 0, table.rows, add);
}

}  // namespace tessom
