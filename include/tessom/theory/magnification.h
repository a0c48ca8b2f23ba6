// How a chain's weights are spread. Weighted by their cells they approach the inputs' density f,
// and unweighted they approach a power of it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/theory/effort.h"
#include "tessom/theory/estimate.h"
#include "tessom/theory/mean_ode.h"

namespace tessom::theory {

// The power that is claimed for endless chains: 2/3 - 1/(3k² + 3(k + 1)²).
double claimed_exponent(std::size_t neighbours);

// At each weight in the middle three fifths of a chain. The ends are pulled in, and follow no law.
struct Spacing {
  std::vector<double> input_density;
  std::vector<double> point_density;  // 1 / (units · the cell's width)

  double exponent() const { return power_between(input_density, point_density); }
};
Spacing spacing_of(Density density, std::span<const double> weights);

// The greatest difference between the inputs' distribution function and that of these masses.
double kolmogorov_distance(Density density, std::span<const double> points,
                           std::span<const double> masses);

struct Spread {
  Chain chain;
  std::vector<double> weights;  // At the equilibrium.
  double exponent = 0;
  double weighted_distance = 0;
  double unweighted_distance = 0;
};
Spread spread_of(const Chain& chain);

// Of the online rule's weights. They start with the exponent 1, at the density's quantiles.
Estimate simulated_exponent(const Chain& chain, std::size_t runs, std::size_t steps,
                            const Effort& effort);

}  // namespace tessom::theory
