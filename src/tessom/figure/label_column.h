// The label that a figure was asked to show.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "tessom/cluster/row_labels.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/names.h"

namespace tessom {

// Its place among the labels' columns. Throws if it is not there.
inline std::size_t label_column(const RowLabels& labels, const Table& table,
                                const std::string& label) {
  const auto index = ColumnFinder(table).find(label);
  const auto at = std::ranges::find(labels.columns(), index ? table.columns[*index].name : label);
  if (at == labels.columns().end()) fail("{} has no label {}", table.source, quote(label));
  return static_cast<std::size_t>(at - labels.columns().begin());
}

}  // namespace tessom
