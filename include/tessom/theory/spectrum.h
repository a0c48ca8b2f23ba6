// The eigenvalues of a matrix that need not be symmetric.
#pragma once

#include <complex>
#include <vector>

#include "tessom/core/matrix.h"

namespace tessom::theory {

// From the greatest real part down.
std::vector<std::complex<double>> eigenvalues(const Matrix<double>& square);

}  // namespace tessom::theory
