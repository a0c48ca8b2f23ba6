// The three errors and each unit's hits, over rows that are placed some at a time.
#pragma once

#include <vector>

#include "tessom/measure/errors.h"

namespace tessom {

struct ErrorSums {
  explicit ErrorSums(const Lattice& of) : lattice(&of), totals(of.units() + 3) {}

  // The placement must have runners-up.
  void add(const Placement& placement);

  std::vector<double> hits() const { return {totals.begin(), totals.end() - 3}; }
  Errors errors() const;

  const Lattice* lattice;
  std::vector<double> totals;  // Those of two sets of rows add.
};

}  // namespace tessom
