// A lattice from what the user asked for, with the rest chosen from the data.
#pragma once

#include <string>
#include <vector>

#include "tessom/dataset/dataset.h"
#include "tessom/fit/fit_options.h"

namespace tessom {

// For a request that has a size.
Lattice requested_lattice(const LatticeRequest& request, std::vector<std::string>& notes);

// About 5√rows, but no more than the rows, nor than `most`. A target needs a unit for every few
// rows.
std::size_t default_units(const FitOptions& options, std::size_t rows, std::size_t most);

// Of about so many units, with sides in the ratio of the rows' two largest principal deviations.
Lattice lattice_for(Dataset& rows, const LatticeRequest& request, std::size_t units);

// The one that the options give or ask for, or else lattice_for() the default units.
Lattice chosen_lattice(const FitOptions& options, Dataset& rows, std::size_t most,
                       std::vector<std::string>& notes);

}  // namespace tessom
