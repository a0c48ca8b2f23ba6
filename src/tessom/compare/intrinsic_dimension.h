// How many dimensions the rows fill, as seen among each row's 20 nearest: the maximum-likelihood
// estimate of Levina and Bickel (2004), with the rows' inverses averaged (MacKay and Ghahramani).
#pragma once

#include <cstddef>
#include <cstdint>

#include "tessom/core/samples.h"

namespace tessom {

// By Euclidean distance, on a seeded sample of at most 2000 rows less their repeats. NaN if fewer
// than four rows differ, or if they are all equally far apart.
double intrinsic_dimension(const Samples& samples, std::uint64_t seed = 1, std::size_t threads = 0);

}  // namespace tessom
