// The plan of a refined training: epochs that put the map in order, and then steps that descend the
// squared error plus a soft count of topographic errors. See docs/quality.md.
#pragma once

#include <cstddef>

#include "tessom/dataset/protocol.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/training.h"

namespace tessom {

// How many of all the epochs come first, and put the map in order.
std::size_t ordering_epochs(std::size_t epochs, std::optional<TargetType> target = {});

struct RefiningStep {
  double sigma;  // Of the Gaussian that smooths the pulls.
  double rate;
};

RefiningStep refining_step(const Lattice& lattice, const RowCounts& rows, std::size_t step,
                           std::size_t steps);

}  // namespace tessom
