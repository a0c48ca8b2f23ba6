// The online rule (Díaz Ramos 2020, eq. 10): for each row x, every prototype moves to
// w + η(t)·θ(D to the winner, σ(t))·(x - w). With σ = 0 this is competitive learning.
#pragma once

#include <cstddef>
#include <functional>

#include "tessom/core/progress.h"
#include "tessom/core/samples.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/observer.h"
#include "tessom/train/row_stream.h"
#include "tessom/train/space.h"
#include "tessom/train/training.h"

namespace tessom {

// `training` must have been through with_defaults().
// `snapshot` gives the space's prototypes, for the observer.
void train_online(RowStream rows, const Lattice& lattice, const Training& training, Space& space,
                  const Observer& observer, const std::function<Points()>& snapshot);

// Vectors take the same steps faster: threads share each step, and its move shares a pass over the
// prototypes with the next row's search.
void train_online(RowStream rows, const Lattice& lattice, const Training& training,
                  VectorSpace& space, const Observer& observer,
                  const std::function<Points()>& snapshot);

// The same for `steps` steps, each of which meets the row of `space` that `row_at` gives.
void train_online(std::size_t steps, const std::function<std::size_t(std::size_t step)>& row_at,
                  const Lattice& lattice, const Training& training, Space& space,
                  const Progress& progress);

}  // namespace tessom
