// From prepared rows to prototypes.
#pragma once

#include <optional>

#include "tessom/core/matrix.h"
#include "tessom/core/progress.h"
#include "tessom/core/samples.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/training.h"

namespace tessom {

class Dataset;
struct Observer;

// Begins from `start` if there is one, and otherwise as `training.init` says.
Prototypes train(const Samples& samples, const Lattice& lattice, const Training& training = {},
                 std::optional<Prototypes> start = {}, const Progress& progress = {});

// The same for rows anywhere. A start may have had some epochs of the batch rule already.
Prototypes train(Dataset& rows, const Lattice& lattice, const Training& training,
                 std::optional<Prototypes> start, const Observer& observer,
                 std::size_t first_epoch = 0);

}  // namespace tessom
