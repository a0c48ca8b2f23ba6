#include "tessom/cluster/items.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "tessom/cluster/row_labels.h"

namespace tessom {

std::vector<Item> items_of(const Map& map) {
  std::vector<Item> items;
  if (!map.categories) return items;
  for (const Feature& feature : map.preparation.features) {
    items.push_back({feature.category ? ItemKind::category : ItemKind::column, feature.name(),
                     map.categories->units[items.size()]});
  }
  return items;
}

std::vector<Item> items_of(const Map& map, const Table& table, const Placement& placement) {
  std::vector<Item> items;
  if (!map.categories) return items;
  const RowLabels labels(map, table);
  for (std::size_t row = 0; row < table.rows; ++row) {
    const Unit unit = placement.winners[row];
    if (unit == no_unit && map.categories->method == Method::korresp) continue;
    const std::string_view name = labels.own_name(row);
    items.push_back(
        {ItemKind::row, name.empty() ? fmt::format("row {}", row + 1) : std::string(name), unit});
  }
  std::ranges::move(items_of(map), std::back_inserter(items));
  return items;
}

}  // namespace tessom
