// Spreads each unit's totals over its neighbourhood, without a table of units by units.
#pragma once

#include <cstddef>
#include <optional>

#include "tessom/core/matrix.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/kernel.h"
#include "tessom/train/lattice_lines.h"
#include "tessom/train/patch_smoothing.h"

namespace tessom {

class Smoothing {
 public:
  Smoothing(const Lattice& lattice, std::size_t threads);

  // Replaces row j by the sum over i of θ(D(i, j)) times row i. Terms that are too small to show
  // in a float may be left out.
  void apply(const Neighbourhood& neighbourhood, Matrix<double>& totals);

 private:
  void apply_by_axis(const Neighbourhood& gaussian, Matrix<double>& totals);
  void apply_by_patch(const Neighbourhood& neighbourhood, Matrix<double>& totals);

  const Lattice* lattice_;
  std::size_t threads_;
  Matrix<double> scratch_;
  std::optional<LatticeLines> lines_;
  std::optional<PatchSmoothing> patches_;
};

}  // namespace tessom
