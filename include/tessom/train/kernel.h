// Neighbourhood kernels θ(D, σ): how much a unit learns from a winner D away. At σ = 0 each of
// them leaves the winner alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tessom/core/choice.h"
#include "tessom/lattice/lattice.h"

namespace tessom {

enum class Kernel : std::uint8_t { gaussian, bubble, cut_gaussian, epanechnikov, exponential };
TESSOM_NAMES(Kernel, "gaussian", "bubble", "cut-gaussian", "epanechnikov", "exponential")

class Neighbourhood {
 public:
  // A kernel with an endless tail is cut where it has fallen to exp(-depth).
  Neighbourhood(Kernel kernel, double sigma, double depth);

  Kernel kernel() const { return kernel_; }

  // θ is 0 beyond this distance.
  double reach() const { return reach_; }

  // The same if the tail were cut at exp(-depth), where that is sooner.
  double reach_at(double depth) const;

  // The Gaussian is exp(-falloff·D²).
  double falloff() const { return 1 / (2 * sigma_ * sigma_); }

  // Replaces each D² by θ.
  void weigh(std::span<double> squares) const;

  // θ at 0, 1, 2, ... links, as far as the reach or `most` links.
  std::vector<double> weights_by_links(std::size_t most) const;

  // Sets `weights` to θ from `unit` to each unit of the range returned. It is 0 for the others.
  UnitRange weigh_around(const Lattice& lattice, std::size_t unit,
                         std::vector<double>& weights) const;

 private:
  Kernel kernel_;
  double sigma_;
  double reach_;
};

}  // namespace tessom
