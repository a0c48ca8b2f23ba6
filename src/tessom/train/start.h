// The prototypes that a training begins with.
#pragma once

#include <cstdint>

#include "tessom/core/matrix.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/samples.h"
#include "tessom/dataset/dataset.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/training.h"

namespace tessom {

// pca: the lattice spans ±1 deviation along the principal axes. samples: random rows, none twice
// until all are used. uniform: random points in the box that holds the rows.
Prototypes starting_prototypes(Dataset& rows, const Lattice& lattice, Init init,
                               std::uint64_t seed);
Prototypes starting_prototypes(const Samples& samples, const Lattice& lattice, Init init,
                               std::uint64_t seed);

// The online rule must not meet the rows in the order that a start drew them.
constexpr std::uint64_t seed_for_start(std::uint64_t seed) {
  return ~seed;
}

}  // namespace tessom
