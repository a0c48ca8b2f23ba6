// Each unit's weighted sum of rows, and their weight: all that a batch epoch needs of the data.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "tessom/core/matrix.h"
#include "tessom/core/samples.h"
#include "tessom/core/unit.h"

namespace tessom {

// A row draws a unit's prototype towards it or, with a negative strength, pushes it away.
struct Pull {
  Unit unit = no_unit;
  float strength = 0;
};
using RowPulls = std::array<Pull, 3>;

class Tally {
 public:
  Tally(std::size_t units, std::size_t columns, bool has_missing)
      : columns_(columns),
        has_missing_(has_missing),
        totals_(units, columns + (has_missing ? columns : 1)) {}

  bool has_missing() const { return has_missing_; }
  double sum(std::size_t unit, std::size_t column) const { return totals_(unit, column); }
  double weight(std::size_t unit, std::size_t column) const {
    return totals_(unit, columns_ + (has_missing_ ? column : 0));
  }

  // A row for each unit: its sums, then one weight, or one for each column where there are missing
  // values. Both are linear in the rows, so they are added and smoothed alike.
  Matrix<double>& totals() { return totals_; }
  const Matrix<double>& totals() const { return totals_; }

  // Starts again, and adds each row to its winner in an order that `threads` does not change.
  void count(const Samples& samples, std::span<const Unit> winners, std::size_t threads);

  // The same for pulls. A sum is then of strength times (row - prototype), and a weight is of the
  // strengths without their signs.
  void count(const Samples& samples, std::span<const RowPulls> pulls, const Prototypes& prototypes,
             std::size_t threads);

  Tally& operator+=(const Tally& other);

 private:
  std::size_t columns_;
  bool has_missing_;
  Matrix<double> totals_;
};

}  // namespace tessom
