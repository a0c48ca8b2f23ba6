// What stands on a map of categorical data, by name.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// A survey's individuals are its rows.
enum class ItemKind : std::uint8_t { row, column, category };

inline Names names(ItemKind /*tag*/) {
  static constexpr std::array<std::string_view, 3> all = {"row", "column", "category"};
  return all;
}

struct Item {
  ItemKind kind = ItemKind::row;
  std::string name;
  Unit unit = no_unit;
};

// The columns of counts, or the categories. There are none unless the map was made by a method.
std::vector<Item> items_of(const Map& map);

// The table's rows, in order, and then those. An individual with no answer has `no_unit`, and a
// row of zeros is left out.
std::vector<Item> items_of(const Map& map, const Table& table, const Placement& placement);

}  // namespace tessom
