// How well two partitions of the same rows agree.
#pragma once

#include <cstddef>

#include "tessom/core/matrix.h"

namespace tessom {

// Hubert and Arabie 1985: 1 for the same partition, and about 0 for unrelated ones. `shared` holds
// the weight that each part of one has in each part of the other, and is scaled to add up to
// `rows`.
double adjusted_rand_index(const Matrix<double>& shared, std::size_t rows);

}  // namespace tessom
