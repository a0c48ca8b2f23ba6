// Smoothing for any lattice and kernel, a patch of units at a time. A patch gathers totals from
// ever farther away, until those that are left could not show in a float.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/kernel.h"

namespace tessom {

class PatchSmoothing {
 public:
  explicit PatchSmoothing(const Lattice& lattice);

  // Sets row j of `sums` to the sum over i of θ(D(i, j)) times row i of `totals`.
  void apply(const Neighbourhood& neighbourhood, const Matrix<double>& totals, Matrix<double>& sums,
             std::size_t threads) const;

 private:
  const Lattice* lattice_;
  std::vector<Unit> units_;  // Patch by patch.
};

}  // namespace tessom
