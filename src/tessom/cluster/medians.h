// Each feature's typical value in each of some sets of rows.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/cluster/row_sample.h"

namespace tessom {

// Where exactly half of the weight is below a gap, it is the middle of the gap.
double middle_value(std::vector<Weighed> values);

// A row for each set, with each feature's median in the data's own units, or a category's share.
// A row whose set is `sets` or more is left out.
Matrix<double> medians_of_sets(const Map& map, const Table& table, const Placement& placement,
                               const std::vector<std::size_t>& set_of_row, std::size_t sets,
                               std::size_t threads);

}  // namespace tessom
