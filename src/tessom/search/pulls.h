// How each row would move the prototypes to lower its squared error and its chance of a topographic
// error: the gradient that refinement descends. See docs/quality.md.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "tessom/core/tally.h"
#include "tessom/lattice/lattice.h"
#include "tessom/search/nearest.h"
#include "tessom/search/rival_race.h"

namespace tessom {

// For each unit, those linked to it, in rising order.
using Neighbours = std::vector<std::vector<Unit>>;
Neighbours neighbours_of(const Lattice& lattice);

// A row pulls its winner. It also has two rivals for second place, one linked to the winner and one
// not. The closer their race, the harder it pulls the first and pushes the second.
std::vector<RowPulls> pulls_of(const Samples& samples, const Prototypes& prototypes,
                               const Neighbours& neighbours, std::span<const Unit> winners,
                               std::span<const Unit> runners_up, const Search& search);

// The same for rows that are not dense vectors under a metric.
struct RaceJudge {
  // Does what measure_races() does, for the rows from `first` on.
  std::function<void(std::size_t first, std::span<const Unit> fields, std::span<RivalRace> races)>
      measure;
  bool gives_squares = false;  // Otherwise it gives lengths.
  std::size_t grain = 1;       // The rows to a call.
};
std::vector<RowPulls> pulls_of(const Neighbours& neighbours, std::span<const Unit> winners,
                               std::span<const Unit> runners_up, const RaceJudge& judge,
                               std::size_t threads);

}  // namespace tessom
