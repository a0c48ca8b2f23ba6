// The online rule of train/online.h in the setting of the theory: a fixed bubble kernel, and a
// fresh, independent input at every step.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/lattice/lattice.h"
#include "tessom/theory/density.h"
#include "tessom/theory/effort.h"
#include "tessom/train/schedule.h"

namespace tessom::theory {

using Source = std::function<void(Random& random, std::span<float> input)>;

Source source_of(Density density);

// Sees the weights after some steps, and returns whether to go on.
using Watcher = std::function<bool(std::size_t steps, const Prototypes& weights)>;

struct Simulation {
  Source source;
  std::size_t neighbours = 1;  // The bubble's radius.
  Schedule rate = {0.1};
  Decay decay = Decay::exponential;
  std::size_t steps = 1;
  std::size_t watch_every = 1;
};

// Returns the weights where it stopped.
Prototypes simulate(const Simulation& simulation, const Lattice& lattice, const Prototypes& start,
                    Run& run, const Watcher& watcher = {});

// Weights drawn as the inputs are.
Prototypes random_start(const Source& source, std::size_t units, std::size_t dimensions,
                        Random& random);

// A chain on a line, at the density's even_quantiles().
Prototypes even_start(Density density, std::size_t units);

// The first coordinate of each weight.
std::vector<double> first_coordinates(const Prototypes& weights);

}  // namespace tessom::theory
