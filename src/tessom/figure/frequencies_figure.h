// How often each unit wins in each season or year, laid out as the lattice.
#pragma once

#include <string>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/lattice/lattice.h"

namespace tessom {

// `shares` has a row for each of the named periods, and a column for each unit. A line marks each
// unit's `overall` share.
std::string frequencies_element(const Lattice& lattice, const Matrix<double>& shares,
                                const std::vector<std::string>& names,
                                const std::vector<double>& overall);

}  // namespace tessom
