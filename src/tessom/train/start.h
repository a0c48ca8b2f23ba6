// The prototypes that a training begins with.
#pragma once

#include <cstdint>

#include "tessom/core/matrix.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/samples.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/training.h"

namespace tessom {

// pca: the lattice spans ±1 deviation along the principal axes. samples: random rows, none twice
// until all are used. uniform: random points in the box that holds the rows.
Prototypes starting_prototypes(const Samples& samples, const Lattice& lattice, Init init,
                               std::uint64_t seed);

// The parts of those, for rows that are not all at hand.
std::size_t axes_for_start(const Lattice& lattice);
Prototypes pca_start(const PrincipalAxes& axes, const Lattice& lattice);

// The online rule must not meet the rows in the order that a start drew them.
constexpr std::uint64_t seed_for_start(std::uint64_t seed) {
  return ~seed;
}

// `box` is a row of each column's least value and a row of its greatest, and begins as missing
// values.
void widen_box(const Samples& samples, Matrix<float>& box);

}  // namespace tessom
