#include "tessom/train/kernel.h"

#include <algorithm>
#include <cmath>

#include "tessom/search/vector_math.h"

namespace tessom {
namespace {

double reach_of(Kernel kernel, double sigma, double depth) {
  if (kernel == Kernel::gaussian) return sigma * std::sqrt(2 * depth);
  if (kernel == Kernel::exponential) return sigma * sigma * depth;
  return sigma + lattice_tolerance;
}

}  // namespace

Neighbourhood::Neighbourhood(Kernel kernel, double sigma, double depth)
    : kernel_(kernel),
      sigma_(sigma),
      reach_(sigma < lattice_tolerance ? 0 : reach_of(kernel, sigma, depth)) {}

double Neighbourhood::reach_at(double depth) const {
  return std::min(reach_, reach_of(kernel_, sigma_, depth));
}

void Neighbourhood::weigh(std::span<double> squares) const {
  const double limit = reach_ * reach_;
  const double variance = sigma_ * sigma_;
  switch (reach_ == 0 ? Kernel::bubble : kernel_) {
    case Kernel::gaussian:
    case Kernel::cut_gaussian:
      decay(squares, falloff(), limit);
      break;
    case Kernel::bubble:
      for (double& square : squares) square = square <= limit ? 1 : 0;
      break;
    case Kernel::epanechnikov:
      for (double& square : squares) {
        // A unit on the rim gets no weight, however its distance was rounded.
        const double weight = 1 - square / variance;
        square = weight > lattice_tolerance ? weight : 0;
      }
      break;
    case Kernel::exponential:
      for (double& square : squares) square = std::sqrt(square);
      decay(squares, 1 / variance, reach_);
      break;
  }
}

std::vector<double> Neighbourhood::weights_by_links(std::size_t most) const {
  std::vector<double> weights(
      static_cast<std::size_t>(std::min(reach_, static_cast<double>(most))) + 1);
  for (std::size_t links = 0; links < weights.size(); ++links) {
    weights[links] = static_cast<double>(links * links);
  }
  weigh(weights);
  return weights;
}

UnitRange Neighbourhood::weigh_around(const Lattice& lattice, std::size_t unit,
                                      std::vector<double>& weights) const {
  if (reach_ == 0) {
    weights.assign(1, 1);
    return {unit, unit + 1};
  }
  const UnitRange range = lattice.around(unit, reach_);
  weights.resize(range.size());
  lattice.squared_distances(unit, range, weights);
  weigh(weights);
  return range;
}

}  // namespace tessom
