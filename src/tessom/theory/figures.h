// A figure for each of the theory's experiments.
#pragma once

#include <complex>
#include <string>
#include <vector>

#include "tessom/theory/convergence.h"
#include "tessom/theory/finite_data.h"
#include "tessom/theory/integration.h"
#include "tessom/theory/magnification.h"
#include "tessom/theory/ordering.h"
#include "tessom/theory/quantizer.h"
#include "tessom/theory/stability.h"

namespace tessom::theory {

struct ExitsAtRate {
  Trials trials;
  std::vector<double> chain;
  GridExits grid;
};

struct OrderingFindings {
  Chain chain;
  Trials trials;
  std::vector<double> times;
  Trace trace;
  Chain grid_side;
  std::vector<ExitsAtRate> exits;  // From the least rate up.
};
std::string ordering_svg(const OrderingFindings& found);

struct EquilibriumFindings {
  Chain chain;
  std::vector<double> weights;
  std::vector<std::complex<double>> eigenvalues;
  std::vector<Approach> approaches;  // None, and no descent, if nothing was simulated.
  Descent descent;
};
std::string equilibrium_svg(const EquilibriumFindings& found);

// "0.1" or "10/(20 + t)"
std::string gain_text(Gain gain);

// The foldings go from the least height to the greatest.
std::string stability_svg(std::size_t units, double threshold,
                          const std::vector<Strip::Folding>& foldings);

// A list for each number of neighbours, from the shortest chain to the longest.
std::string magnification_svg(const std::vector<std::vector<Spread>>& spreads);

// These two take the result of quantize_by_halves().
std::string quantizer_svg(Density density, const std::vector<Quantizer>& quantizers);
std::string integration_svg(const Integral& wanted, const std::vector<Quantizer>& quantizers,
                            const std::vector<double>& errors,
                            const std::vector<double>& monte_carlo_errors);

}  // namespace tessom::theory
