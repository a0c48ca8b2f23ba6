// A table of counts, made ready for correspondence analysis.
#pragma once

#include <string>
#include <vector>

#include "tessom/preprocess/selection.h"

namespace tessom {

struct Contingency {
  Preparation preparation;         // It has the χ² scaling, and no constant feature.
  std::vector<double> row_shares;  // Of all the counts. A row that is set aside has 0.
};

// Sets aside, with a note, each row and column of zeros, and a last row or column of totals.
Contingency prepare_for_counts(const Table& table, Selection selection,
                               std::vector<std::string>& notes);

}  // namespace tessom
