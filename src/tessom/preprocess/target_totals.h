// The targets of the rows on each unit, added up.
#pragma once

#include "tessom/preprocess/preparation.h"
#include "tessom/search/placement.h"

namespace tessom {

// Whether a cell of classes says that it is missing, as R's NA does. A dash may well be a class.
bool is_missing_class(std::string_view cell);

// Only the target's columns, or nothing if the table lacks one.
std::optional<Table> targets_in(const Table& table, const Preparation& target);

// `totals` has a row for each unit: its weighted sum of each of the target's features, and then the
// weight. A row counts only if all its targets are known.
void add_targets(const Table& table, const Preparation& target, const Placement& placement,
                 Matrix<double>& totals);

}  // namespace tessom
