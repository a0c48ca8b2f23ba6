// The units of a map of fields, each as a type: its field, and the rows that are of it.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

struct FieldTypes {
  // A row for each unit and a column for each cell, with NaN where it is masked. It is the mean of
  // the unit's rows, or its prototype if it has none.
  Matrix<double> values;
  std::vector<double> overall = {};  // The mean of all the rows, or else of the prototypes.
  Placement placement = {};          // Only the winners and the weights.
  std::vector<double> shares = {};   // Of the rows, on each unit. Empty if there are no rows.
};

// Throws unless the map is of fields or pictures. `job` is what needs that.
const Fields& fields_of_map(const Map& map, std::string_view job);

// `table` may be null. Its rows are taken a few at a time.
FieldTypes field_types(const Map& map, const Table* table, std::size_t threads = 0);

}  // namespace tessom
