// A lattice from what the user asked for, with the rest chosen from the data.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tessom/core/samples.h"
#include "tessom/lattice/lattice.h"

namespace tessom {

// More would be slow to train and hard to read, so they are had only by asking. Among regions, each
// step finds a path for every unit.
inline constexpr std::size_t most_default_units = 4096;
inline constexpr std::size_t most_units_among_regions = 100;

struct LatticeRequest {
  std::optional<LatticeKind> kind = {};  // Hexagonal, or cubic if the size has three sides.
  std::vector<std::size_t> size = {};    // The units in all, or each side.
  std::optional<Wrap> wrap = {};
};

// For a request that has a size.
Lattice requested_lattice(const LatticeRequest& request, std::vector<std::string>& notes);

// About 5√rows units, with sides in the ratio of the two largest principal deviations.
Lattice lattice_for(const Samples& samples, const LatticeRequest& request,
                    std::size_t most = most_default_units);

// The same from the count of rows and those two deviations.
std::size_t default_units(std::size_t rows, std::size_t most = most_default_units);
Lattice lattice_for(std::size_t rows, const std::vector<double>& deviations,
                    const LatticeRequest& request, std::size_t most = most_default_units);

}  // namespace tessom
