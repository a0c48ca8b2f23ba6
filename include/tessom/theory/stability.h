// Dimension selection: a straight chain along the strip [0, 1] x [0, H], with uniform inputs, is an
// equilibrium for every height H, and a stable one only while the strip is thin.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/theory/effort.h"
#include "tessom/theory/estimate.h"
#include "tessom/theory/mean_ode.h"

namespace tessom::theory {

class Strip {
 public:
  // There must be two units at least, and none may rest in the same place.
  Strip(std::size_t units, std::size_t neighbours);

  // How fast the mean ODE grows the quickest small bend: the greatest real part of an eigenvalue.
  double growth(double height) const;

  // The height at which the growth passes 0.
  double threshold() const;

  struct Folding {
    double height = 0;
    double growth = 0;
    Estimate bend;       // The weights' root mean square distance from the middle line, over H.
    Prototypes example;  // The first run's end.
  };

  // Runs the online rule from the straight chain, at a rate that falls until little noise is left.
  Folding fold(double height, std::size_t runs, std::size_t steps, const Effort& effort) const;

 private:
  Chain chain_;
  std::vector<double> weights_;
};

}  // namespace tessom::theory
