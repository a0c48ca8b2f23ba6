// The batch rule: in each epoch every prototype becomes the mean of the rows, each weighted by θ
// from its winner. With σ = 0 this is k-means.
#pragma once

#include <cstddef>
#include <functional>

#include "tessom/core/matrix.h"
#include "tessom/core/progress.h"
#include "tessom/core/samples.h"
#include "tessom/core/tally.h"
#include "tessom/lattice/lattice.h"
#include "tessom/search/nearest.h"
#include "tessom/train/training.h"

namespace tessom {

// All that the rule knows of the rows, wherever they are.
struct Epochs {
  // Sets the tally to that of all the rows, each added to its winner.
  std::function<void(const Prototypes&, Tally&)> count = {};
  bool has_missing = false;

  std::size_t first = 0;  // The epochs that the prototypes have been through already.
  std::function<void(std::size_t done, const Prototypes&)> after = {};
};

// `training` must have been through with_defaults().
Prototypes train_batch(const Epochs& epochs, const Lattice& lattice, const Training& training,
                       Prototypes prototypes, const Progress& progress);

Prototypes train_batch(const Samples& samples, const Lattice& lattice, const Training& training,
                       Prototypes prototypes, const Progress& progress,
                       Pruning pruning = Pruning::automatic);

}  // namespace tessom
