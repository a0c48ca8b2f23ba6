// The growing map, GSOM (Alahakoon, Halgamuge and Srinivasan 2000). It starts from four units of a
// square lattice, and each winner gathers its errors. Past -columns·ln(spread), a border unit fills
// the free places beside it and an inner unit passes its error on. The map is then smoothed.
#pragma once

#include <cstddef>
#include <optional>

#include "tessom/core/matrix.h"
#include "tessom/core/progress.h"
#include "tessom/core/samples.h"
#include "tessom/lattice/lattice.h"
#include "tessom/train/training.h"

namespace tessom {

struct Grown {
  Lattice lattice;  // A graph whose units lie on a square grid, numbered row by row.
  Prototypes prototypes;
};

// As with_defaults(). The steps or epochs and the rate are those of the growth, which keeps σ at
// its start. The smoothing is by the batch rule, and follows σ to its end.
Training with_growing_defaults(Training training, std::size_t rows);

// The map stops at `unit_limit` units. Default: 10√rows, but no more than the rows, nor than 4096.
Grown grow(const Samples& samples, const Training& training = {}, const Progress& progress = {},
           std::optional<std::size_t> unit_limit = {});

}  // namespace tessom
