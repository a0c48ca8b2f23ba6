// The batch rule: in each epoch every prototype becomes the mean of the rows, each weighted by θ
// from its winner. With σ = 0 this is k-means.
#pragma once

#include <cstddef>

#include "tessom/core/matrix.h"
#include "tessom/dataset/dataset.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/observer.h"
#include "tessom/train/training.h"

namespace tessom {

// `training` must have been through with_defaults(). The prototypes have had `first_epoch` epochs.
Prototypes train_batch(Dataset& rows, const Lattice& lattice, const Training& training,
                       Prototypes prototypes, const Observer& observer = {},
                       std::size_t first_epoch = 0);

}  // namespace tessom
