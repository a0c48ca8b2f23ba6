// A row's race for second place, between its runner-up and the nearest of a few other units.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include "tessom/search/nearest.h"

namespace tessom {

struct RivalRace {
  Unit runner_up = no_unit;
  std::size_t field_end = 0;  // Its other units follow those of the row before, up to here.

  Unit rival = no_unit;
  double to_runner_up = 0;
  double to_rival = HUGE_VAL;
  double apart = 0;  // The two prototypes.
};

// Sets the rest of each race that has other units, to the precision of a float.
void measure_races(Metric metric, const Samples& samples, const Prototypes& prototypes,
                   std::span<const Unit> fields, std::span<RivalRace> races);

}  // namespace tessom
