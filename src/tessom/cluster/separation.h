// How far apart two sets of rows lie along the direction that parts them best (Fisher 1936). Each
// row is projected on a direction found without it, since in many dimensions any two sets part.
#pragma once

#include <cstddef>
#include <span>

#include "tessom/core/matrix.h"

namespace tessom {

struct Separation {
  // Between the means, in the sides' own deviations. The halves of a normal are 2.6 apart, and
  // those of an even spread √12 = 3.5, so more than that takes a thinning between them.
  double distance = 0;

  // By how much that passes √12, in units that allow for the number of rows.
  double evidence = 0;

  // The density of rows at the border, over that at the sparser side's mean.
  double thinning = 1;

  std::size_t fewest_rows = 0;  // On a side.

  // An even spread of any size or width seldom comes near it.
  bool is_clear() const { return evidence >= 1.6; }
  bool is_sure() const { return evidence >= 3; }

  // As that of groups which touch. Among few rows, only a wide one is more than chance.
  bool is_slight() const {
    return evidence >= 0.2 && (is_wide() || (thinning <= 0.85 && fewest_rows >= 25));
  }

  bool is_wide() const { return distance >= 5.5; }
  bool is_deep() const { return thinning <= 0.55 && fewest_rows >= 25; }
};

// `weights` has one for each row of `points`. Sides too small to judge have no separation.
Separation separation_of(const Matrix<double>& points, std::span<const double> weights,
                         std::span<const std::size_t> one_side,
                         std::span<const std::size_t> other_side);

}  // namespace tessom
