// Places rows a run at a time, so that a thread takes each run from its source to its results while
// it is in the cache.
#pragma once

#include <cstddef>
#include <functional>

#include "tessom/search/index.h"
#include "tessom/search/placement.h"

namespace tessom {

struct Placer {
  std::size_t run_rows;
  std::function<Placement(const Samples& run)> place;  // Threads may call it at once.
};

// It borrows the prototypes.
Placer placer_for(const Prototypes& prototypes, const Search& search, const Workload& workload,
                  bool with_distances);

// The placements of all the runs, end to end, but without their weights and notes.
Placement place_runs(std::size_t rows, std::size_t run_rows, std::size_t threads,
                     const std::function<Placement(std::size_t first, std::size_t last)>& place);

}  // namespace tessom
