// The direction in which rows that form no groups vary most: their first principal component.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

struct Trend {
  struct Part {
    std::size_t feature = 0;
    bool rises = false;
  };

  std::vector<Part> parts = {};  // The features that follow it most, the closest first.
  double share = 0;              // Of the variance,
  double share_by_chance = 0;    // and the most that it has when each column is shuffled.
};

// It has no parts unless it beats the shuffled columns (Horn 1965), or there is only one column.
Trend trend_of(const Map& map, const Table& table, const PlacedRows& placed);

}  // namespace tessom
