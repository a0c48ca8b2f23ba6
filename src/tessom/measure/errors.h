// How near the rows are to their winners (Díaz Ramos 2020, eq. 15), and how often the two nearest
// units are not linked (Kiviluoto 1996). Each is a weighted mean over the rows that have a unit.
#pragma once

#include "tessom/lattice/lattice.h"
#include "tessom/model/placement.h"

namespace tessom {

struct Errors {
  double mse = 0;
  double quantization_error = 0;
  double topographic_error = 0;
};

// The placement must have runners-up.
Errors errors_of(const Lattice& lattice, const Placement& placement);

}  // namespace tessom
