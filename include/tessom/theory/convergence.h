// How near the online rule comes to the mean ODE's equilibrium m*, with a constant gain and with
// one that falls as Robbins and Monro require.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/theory/effort.h"
#include "tessom/theory/estimate.h"
#include "tessom/theory/mean_ode.h"

namespace tessom::theory {

// The rate at step t is size / (2·size + t) if it falls, and otherwise `size`.
struct Gain {
  double size = 0;
  bool falls = false;
};

struct Approach {
  Gain gain;
  std::vector<double> steps;    // Evenly spread on a log scale.
  std::vector<double> errors;   // The mean of ‖m - m*‖² over the runs, at each of them.
  Estimate error;               // At the end; for a constant gain, over the second half.
  double power = 0;             // The a in error ∝ t^a, over the last nine tenths.
  std::vector<double> weights;  // The mean over the runs, at the end.
};

// Each run starts from random weights, put in order.
Approach approach(const Chain& chain, std::span<const double> equilibrium, Gain gain,
                  std::size_t runs, std::size_t steps, const Effort& effort);

}  // namespace tessom::theory
