// A column of text with a change to each cell.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "tessom/table/texts.h"

namespace tessom {

// Calls `change(cell)` on a copy of each. Those beyond `memory` bytes wait in a scratch file.
template <class Change>
Texts rewritten(const Texts& cells, std::size_t memory, const Change& change) {
  std::vector<Texts> result(1);
  TextAllowance allowance(memory);
  std::string cell;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    change(cell = cells[row]);
    result[0].push_back(cell);
    allowance.keep(result);
  }
  return std::move(result[0]);
}

}  // namespace tessom
