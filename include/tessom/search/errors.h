// How near the rows are to their winners (Díaz Ramos 2020, eq. 15), and how often the two nearest
// units are not linked (Kiviluoto 1996). Each is a weighted mean over the rows that have a unit.
#pragma once

#include "tessom/lattice/lattice.h"
#include "tessom/search/placement.h"

namespace tessom {

struct Errors {
  double mse = 0;
  double quantization_error = 0;
  double topographic_error = 0;
};

// The placement must have runners-up.
Errors errors_of(const Lattice& lattice, const Placement& placement);

// The same, and each unit's hits, over rows that are placed some at a time.
struct ErrorSums {
  explicit ErrorSums(std::size_t units) : totals(units + 3) {}

  // `links` are those of the lattice, in its order.
  void add(const std::vector<Link>& links, const Placement& placement);
  std::vector<double> hits() const { return {totals.begin(), totals.end() - 3}; }
  Errors errors() const;

  std::vector<double> totals;  // Those of two sets of rows add.
};

}  // namespace tessom
