// How two sets of rows lie along the line that parts them best (Fisher 1936).
#pragma once

#include <cstddef>
#include <span>

#include "tessom/cluster/row_cloud.h"

namespace tessom {

// Fewer rows on a side show nothing.
inline constexpr std::size_t least_tested_side = 5;

struct Separation {
  // Between the sides' means, in their own deviations. The halves of a normal are 2.7 apart, and
  // those of uniform data are √12 = 3.5 apart.
  double distance = 0;

  // How much sparser the rows are at the border than on both sides of it, in standard errors.
  double valley = 0;

  double dimensions = 1;  // How many the sides spread in: their participation ratio.
  double rows = 0;        // n₁n₂ / (n₁ + n₂), on which the precision of `distance` depends.
};

// A valley that is no deeper than `least_valley` may be given as 0, which saves seeking it.
Separation separation_of(const RowCloud& cloud, std::span<const std::size_t> one_side,
                         std::span<const std::size_t> other_side, double least_valley = 0);

// A line cannot part curved groups, so this seeks a valley in ever smaller balls about `contact`,
// where the sides meet.
double valley_near(const RowCloud& cloud, std::span<const std::size_t> one_side,
                   std::span<const std::size_t> other_side, std::span<const double> contact,
                   double least_valley = 0);

// How far one count is below another that chance alone would let it equal, in standard errors. The
// root of a Poisson count has a deviation of 1/2.
double shortfall(double count, double expected);

}  // namespace tessom
