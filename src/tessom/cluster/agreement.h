// How well two partitions of the same rows agree.
#pragma once

#include <cstddef>

#include "tessom/core/matrix.h"

namespace tessom {

// In both, `shared` holds the weight that each part of one has in each part of the other.

// Hubert and Arabie 1985: 1 for the same partition, and about 0 for unrelated ones. The weights
// are scaled to add up to `rows`.
double adjusted_rand_index(const Matrix<double>& shared, std::size_t rows);

// The greatest Jaccard index of this part of the first with any part of the second.
double best_overlap(const Matrix<double>& shared, std::size_t part);

}  // namespace tessom
