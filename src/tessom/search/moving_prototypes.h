// Prototypes laid out for the online rule, where one row meets every unit: each lane of a vector
// holds one unit.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/unit.h"
#include "tessom/search/metric.h"

namespace tessom {

class MovingPrototypes {
 public:
  static constexpr std::size_t block_units = 64;

  // One column of one block of units.
  struct alignas(64) Strip {
    std::array<float, block_units> of_unit;
  };

  MovingPrototypes(const Prototypes& start, Metric metric);

  // The row must have something known.
  Unit winner(std::span<const float> row) const;

  // w += fraction·(x - w) in the row's known columns, for the units from `first_unit` on.
  void move(std::span<const float> row, std::size_t first_unit, std::span<const double> fractions);

  Prototypes prototypes() const;

 private:
  std::size_t units_;
  std::size_t columns_;
  Metric metric_;
  std::vector<Strip> strips_;  // Block by block, then column by column.
};

}  // namespace tessom
