// On finite data the online rule descends the distortion, the mean over the rows of Σ θ·(x - w)²
// over the units. It is smooth only while no row changes its winner.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "tessom/theory/effort.h"
#include "tessom/theory/mean_ode.h"

namespace tessom::theory {

struct DescentStage {
  std::size_t steps = 0;
  double distortion = 0;
  double gradient = 0;      // Its length.
  std::size_t changes = 0;  // The rows whose winner is not that of the stage before.
};

// One weight's place, and the distortion with it there.
using SlicePoint = std::array<double, 2>;

struct Descent {
  std::vector<double> rows;
  std::vector<DescentStage> stages;  // After 0, 1, 3, 9, ... steps, and at the end.
  std::vector<double> weights;       // At the end.

  // The middle unit moved to either side of its end, in pieces between which a winner changes.
  std::size_t moved_unit = 0;
  std::vector<std::vector<SlicePoint>> slice;
};

// Draws the rows from the chain's density, and trains on them from a random start.
Descent descend(const Chain& chain, std::size_t rows, std::size_t steps, const Effort& effort);

}  // namespace tessom::theory
