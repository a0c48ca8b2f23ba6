// Weights that favour the rows of thinly covered areas. A map's units follow the density of its
// rows too closely: in two dimensions the least squared error needs its square root.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/geo/mesh.h"
#include "tessom/train/training.h"

namespace tessom {

// Each usable row's weight, times the radius of the disc round it that holds one unit's share of
// the weight. That radius goes as one over the square root of the density. `weights` may be empty.
std::vector<double> favouring_sparse_rows(std::span<const geo::Site> rows,
                                          const std::vector<std::size_t>& usable,
                                          std::span<const double> weights, std::size_t units,
                                          const Training& training);

}  // namespace tessom
