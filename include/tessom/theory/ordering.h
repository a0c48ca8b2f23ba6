// Self-organization: a chain on a line falls into order and stays there, and a grid in the plane
// does not stay (Cottrell, Fort and Pagès 1998).
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tessom/theory/mean_ode.h"
#include "tessom/theory/simulation.h"

namespace tessom::theory {

// Whether the weights rise all along the chain, or fall.
bool is_monotone(const Prototypes& weights);

// The first link of a square grid along whose row x does not rise, or along whose column y does
// not.
std::optional<Link> reversed_link(const Prototypes& weights, std::size_t side);

struct Trials {
  double rate = 0.1;
  std::size_t runs = 1;
  std::size_t steps = 1;  // The most in a run.
};

// The steps until a random start is monotone, in those runs that got there.
std::vector<double> ordering_times(const Chain& chain, const Trials& trials, const Effort& effort);

struct Trace {
  std::vector<double> steps;
  std::vector<std::vector<double>> weights;  // At each of them.
  std::optional<std::size_t> ordered_at;
};

// The first run of ordering_times(), continued for half as long again.
Trace ordering_trace(const Chain& chain, const Trials& trials, const Effort& effort);

// The steps until an ordered chain is out of order, in those runs where that happened.
std::vector<double> chain_exit_times(const Chain& chain, const Trials& trials,
                                     const Effort& effort);

struct GridExits {
  std::vector<double> times;  // Of the runs that left.
  Prototypes example;         // The first of them as it left, or the first run at its end.
};

// The same for a square grid that starts evenly spread over the density.
GridExits grid_exits(const Chain& side, const Trials& trials, const Effort& effort);

}  // namespace tessom::theory
