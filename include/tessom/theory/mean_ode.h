// The mean ODE of an ordered chain on a line (Cottrell, Fort and Pagès 1998):
// dm_i/dt = ∫ (x - m_i) f(x) dx, over the cells of the units within k of unit i.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/theory/density.h"

namespace tessom::theory {

struct Chain {
  std::size_t units = 5;
  std::size_t neighbours = 1;  // On each side.
  Density density = Density::uniform;
};

// Cell i runs from border i to border i + 1. The weights must rise.
std::vector<double> cell_borders(Density density, std::span<const double> weights);
std::vector<double> cell_probabilities(Density density, std::span<const double> weights);

// The mean squared distance from an input to the nearest weight.
double distortion_on_line(Density density, std::span<const double> weights);

// The inputs that move a unit lie between these two borders.
struct Reach {
  std::size_t first = 0;
  std::size_t last = 0;
};
Reach reach_of(const Chain& chain, std::size_t unit);

// The rising weights at which the ODE rests. With no neighbours they are the optimal quantizer.
std::vector<double> equilibrium(const Chain& chain);

// The derivative of dm_i/dt by m_j, in row i and column j.
Matrix<double> jacobian(const Chain& chain, std::span<const double> weights);

}  // namespace tessom::theory
