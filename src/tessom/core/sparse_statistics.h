// Means, variances and principal axes of sparse rows. Centring would fill in the zeros, so each
// takes the mean off afterwards. `weights` is empty or has one for each row.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/sparse_rows.h"

namespace tessom {

// Its transpose.
Matrix<double> turned(const Matrix<double>& matrix);

double total_weight(const SparseRows& rows, std::span<const double> weights);
std::vector<double> column_sums(const SparseRows& rows, std::span<const double> weights);
std::vector<double> mean_of(const SparseRows& rows, std::span<const double> weights);

// The `most` columns with the greatest sum of squared deviations, in rising order.
std::vector<std::size_t> most_varied_columns(const SparseRows& rows, std::size_t most);

// Each of `vectors` times the covariance of the rows about `mean`.
Matrix<double> covariance_times(const SparseRows& rows, std::span<const double> weights,
                                const std::vector<double>& mean, const Matrix<double>& vectors);

// The rows' places on at most `count` of their leading axes, which are sought among the few
// thousand columns that vary most.
Matrix<float> principal_components(const SparseRows& rows, std::size_t count);

}  // namespace tessom
