#include "tessom/core/sparse_statistics.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "tessom/core/principal_axes.h"

namespace tessom {
namespace {

constexpr std::size_t most_columns_for_axes = 4096;

void add_times(std::span<const double> term, double factor, std::span<double> sum) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

// (x - mean)·v, for each row x and each of the vectors v.
Matrix<double> scores_on(const SparseRows& rows, const std::vector<double>& mean,
                         const Matrix<double>& vectors) {
  const Matrix<double> by_column = turned(vectors);
  std::vector<double> of_zeros(vectors.rows());
  for (std::size_t k = 0; k < mean.size(); ++k) add_times(by_column.row(k), -mean[k], of_zeros);
  auto scores = Matrix<double>::unfilled(rows.rows(), vectors.rows());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    std::ranges::copy(of_zeros, scores.row(i).begin());
    for (const Nonzero& each : rows.row(i).nonzeros()) {
      add_times(by_column.row(each.column), rows.row(i).value_of(each), scores.row(i));
    }
  }
  return scores;
}

}  // namespace

Matrix<double> turned(const Matrix<double>& matrix) {
  auto result = Matrix<double>::unfilled(matrix.columns(), matrix.rows());
  for (std::size_t k = 0; k < matrix.columns(); ++k) {
    for (std::size_t i = 0; i < matrix.rows(); ++i) result(k, i) = matrix(i, k);
  }
  return result;
}

double total_weight(const SparseRows& rows, std::span<const double> weights) {
  return weights.empty() ? static_cast<double>(rows.rows())
                         : std::accumulate(weights.begin(), weights.end(), 0.0);
}

std::vector<double> column_sums(const SparseRows& rows, std::span<const double> weights) {
  std::vector<double> sums(rows.columns());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (const Nonzero& each : rows.row(i).nonzeros()) {
      sums[each.column] += (weights.empty() ? 1 : weights[i]) * rows.row(i).value_of(each);
    }
  }
  return sums;
}

std::vector<double> mean_of(const SparseRows& rows, std::span<const double> weights) {
  std::vector<double> mean = column_sums(rows, weights);
  const double total = total_weight(rows, weights);
  for (double& each : mean) each = total > 0 ? each / total : 0;
  return mean;
}

std::vector<std::size_t> most_varied_columns(const SparseRows& rows, std::size_t most) {
  std::vector<double> squares = mean_of(rows, {});
  for (double& each : squares) each *= -each * static_cast<double>(rows.rows());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (const Nonzero& each : rows.row(i).nonzeros()) {
      squares[each.column] += rows.row(i).value_of(each) * rows.row(i).value_of(each);
    }
  }
  std::vector<std::size_t> columns(rows.columns());
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, std::greater<>(), [&](std::size_t k) { return squares[k]; });
  columns.resize(std::min(most, columns.size()));
  std::ranges::sort(columns);
  return columns;
}

Matrix<double> covariance_times(const SparseRows& rows, std::span<const double> weights,
                                const std::vector<double>& mean, const Matrix<double>& vectors) {
  const Matrix<double> scores = scores_on(rows, mean, vectors);
  const double total = total_weight(rows, weights);
  Matrix<double> products(rows.columns(), vectors.rows());
  std::vector<double> mean_scores(vectors.rows());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const double share = (weights.empty() ? 1 : weights[i]) / total;
    add_times(scores.row(i), share, mean_scores);
    for (const Nonzero& each : rows.row(i).nonzeros()) {
      add_times(scores.row(i), share * rows.row(i).value_of(each), products.row(each.column));
    }
  }
  for (std::size_t k = 0; k < mean.size(); ++k) add_times(mean_scores, -mean[k], products.row(k));
  return turned(products);
}

Matrix<float> principal_components(const SparseRows& rows, std::size_t count) {
  const SparseRows narrow = columns_at(rows, most_varied_columns(rows, most_columns_for_axes));
  const std::vector<double> mean = mean_of(narrow, {});
  const PrincipalAxes axes = principal_axes(mean, count, [&](const Matrix<double>& vectors) {
    return covariance_times(narrow, {}, mean, vectors);
  });
  const Matrix<double> scores = scores_on(narrow, mean, axes.directions);
  Matrix<float> components(rows.rows(), std::max<std::size_t>(scores.columns(), 1));
  std::ranges::copy(scores.values(), components.values().begin());
  return components;
}

}  // namespace tessom
