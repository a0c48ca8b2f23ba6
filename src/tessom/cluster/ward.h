// Ward's method (Ward 1963) for weighted points that may join only along links. Each step makes
// the merge that adds least to the sum of squares.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/lattice/lattice.h"

namespace tessom {

// The points are the first nodes, and each merge makes the next one.
struct Merge {
  std::size_t a = 0;
  std::size_t b = 0;
  double cost = 0;
};

// Weights must be above 0. The merges end when no link is left, so they may make several trees.
std::vector<Merge> ward_merges(Matrix<double> points, std::vector<double> weights,
                               const std::vector<Link>& links);

}  // namespace tessom
