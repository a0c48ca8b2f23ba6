// The columns that an option keeps from being features.
#pragma once

#include <vector>

#include "tessom/preprocess/selection.h"
#include "tessom/table/names.h"

namespace tessom {

// For each of the table's columns.
inline std::vector<bool> columns_set_aside(const Table& table, const Selection& selection) {
  const ColumnFinder finder(table);
  std::vector<bool> is_named(table.columns.size());
  const auto mark = [&](const std::vector<std::string>& lists, std::string_view option) {
    for (const std::size_t column : finder.find_all(lists, option)) is_named[column] = true;
  };
  mark(selection.labels, "⟦label⟧");
  mark(selection.ids, "⟦id⟧");
  mark(selection.target, "⟦target⟧");
  mark(selection.ignore, "⟦ignore⟧");
  if (selection.weights) mark({*selection.weights}, "⟦weights⟧");
  return is_named;
}

}  // namespace tessom
