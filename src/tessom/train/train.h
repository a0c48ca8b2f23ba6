// From prepared rows to prototypes.
#pragma once

#include <optional>

#include "tessom/core/matrix.h"
#include "tessom/core/progress.h"
#include "tessom/core/samples.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/training.h"

namespace tessom {

// Throws unless there is a prototype for each unit, with a value for each column.
void check_start(const Prototypes& start, const Lattice& lattice, std::size_t columns);

// Begins from `start` if there is one, and otherwise as `training.init` says.
Prototypes train(const Samples& samples, const Lattice& lattice, const Training& training = {},
                 std::optional<Prototypes> start = {}, const Progress& progress = {});

}  // namespace tessom
