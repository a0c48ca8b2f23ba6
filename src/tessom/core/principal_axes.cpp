#include "tessom/core/principal_axes.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>

#include "tessom/core/parallel.h"
#include "tessom/core/random.h"

namespace tessom {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t numbers_in_sample = 1'000'000;
constexpr std::size_t fewest_rows_in_sample = 500;
constexpr std::size_t most_rows_in_sample = 8'000;
constexpr Index widest_for_full_covariance = 100;

// X, with a column for each row, such that X Xᵀ is the weighted covariance.
MatrixXd centred(const Samples& samples, std::span<const std::size_t> rows,
                 const std::vector<double>& mean, double total) {
  MatrixXd result(static_cast<Index>(mean.size()), static_cast<Index>(rows.size()));
  double* next = result.data();
  for (const std::size_t row : rows) {
    const double factor = std::sqrt(samples.weight(row) / total);
    const auto values = samples.row(row);
    for (std::size_t k = 0; k < values.size(); ++k) {
      *next++ = std::isnan(values[k]) ? 0 : factor * (values[k] - mean[k]);
    }
  }
  return result;
}

MatrixXd orthonormal(const MatrixXd& vectors) {
  return Eigen::HouseholderQR<MatrixXd>(vectors).householderQ() *
         MatrixXd::Identity(vectors.rows(), vectors.cols());
}

// A Matrix has a vector in each row where Eigen has one in each column, so both are laid out alike.
Eigen::Map<const MatrixXd> as_columns(const Matrix<double>& vectors) {
  return {vectors.values().data(), static_cast<Index>(vectors.columns()),
          static_cast<Index>(vectors.rows())};
}

Matrix<double> as_rows(const MatrixXd& vectors) {
  Matrix<double> rows(static_cast<std::size_t>(vectors.cols()),
                      static_cast<std::size_t>(vectors.rows()));
  std::copy_n(vectors.data(), vectors.size(), rows.values().begin());
  return rows;
}

Matrix<double> scatter_times(const MatrixXd& data, const Matrix<double>& vectors) {
  const MatrixXd columns = as_columns(vectors);
  if (data.rows() <= widest_for_full_covariance) {
    const MatrixXd covariance = data * data.transpose();
    return as_rows(covariance * columns);
  }
  const MatrixXd scores = data.transpose() * columns;
  return as_rows(data * scores);
}

// An orthonormal basis that nearly holds the leading axes, by subspace iteration.
MatrixXd leading_subspace(const CovarianceTimes& times, Index columns, Index size) {
  Random random(0);
  MatrixXd basis(columns, size);
  std::generate_n(basis.data(), basis.size(), [&] { return random.uniform() - 0.5; });
  for (int pass = 0; pass < 6; ++pass) basis = orthonormal(as_columns(times(as_rows(basis))));
  return basis;
}

}  // namespace

std::size_t rows_for_axes(std::size_t columns) {
  return std::clamp(numbers_in_sample / columns, fewest_rows_in_sample, most_rows_in_sample);
}

Matrix<double> covariance_times(const Samples& samples, std::span<const std::size_t> rows,
                                const std::vector<double>& mean, double weight,
                                const Matrix<double>& vectors, std::size_t threads) {
  const std::size_t run_rows =
      std::max(divide_up(rows.size(), 8), grain_for(mean.size() * vectors.rows()));
  std::vector<Matrix<double>> parts(divide_up(rows.size(), run_rows));
  parallel_for(rows.size(), run_rows, threads, [&](std::size_t first, std::size_t last) {
    const auto some = rows.first(last).subspan(first);
    parts[first / run_rows] = scatter_times(centred(samples, some, mean, weight), vectors);
  });
  Matrix<double> sum(vectors.rows(), vectors.columns());
  for (const Matrix<double>& part : parts) {
    std::ranges::transform(sum.values(), part.values(), sum.values().begin(), std::plus());
  }
  return sum;
}

PrincipalAxes principal_axes(const Samples& samples, std::size_t count) {
  const std::vector<std::size_t> rows = spread_rows(samples, rows_for_axes(samples.columns()));
  const std::vector<double> mean = mean_of(samples, rows);
  if (rows.empty()) return {mean, {}, {}};
  const MatrixXd data = centred(samples, rows, mean, weight_of(samples, rows));
  return principal_axes(mean, count, [&](auto& vectors) { return scatter_times(data, vectors); });
}

PrincipalAxes principal_axes(const std::vector<double>& mean, std::size_t count,
                             const CovarianceTimes& times) {
  PrincipalAxes axes = {mean, Matrix<double>(0, mean.size()), {}};
  if (count == 0) return axes;
  const auto columns = static_cast<Index>(mean.size());
  const MatrixXd basis =
      columns > widest_for_full_covariance
          ? leading_subspace(times, columns, std::min(static_cast<Index>(count) + 6, columns))
          : MatrixXd::Identity(columns, columns);
  const MatrixXd products = as_columns(times(as_rows(basis)));
  const MatrixXd covariance = basis.transpose() * products;
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(covariance);
  const VectorXd& variances = solver.eigenvalues();  // Rising.
  const MatrixXd vectors = basis * solver.eigenvectors();

  const Index top = variances.size() - 1;
  const double noise = std::max(variances[top], 0.0) * 1e-12;
  for (Index i = top; i >= 0 && axes.deviations.size() < count && variances[i] > noise; --i) {
    axes.deviations.push_back(std::sqrt(variances[i]));
  }
  axes.directions = Matrix<double>(axes.deviations.size(), mean.size());
  for (std::size_t axis = 0; axis < axes.deviations.size(); ++axis) {
    const std::span<const double> vector(vectors.col(top - static_cast<Index>(axis)).data(),
                                         mean.size());
    // Entries that tie within rounding must not decide the sign by their last bits.
    double largest = 0;
    for (const double entry : vector) {
      if (std::abs(entry) > std::abs(largest) * (1 + 1e-4)) largest = entry;
    }
    std::ranges::transform(vector, axes.directions.row(axis).begin(),
                           [&](double entry) { return largest < 0 ? -entry : entry; });
  }
  return axes;
}

Matrix<float> points_with_products(Matrix<double> products) {
  const auto side = static_cast<Index>(products.rows());
  MatrixXd lower = Eigen::Map<MatrixXd>(products.values().data(), side, side).transpose();
  // Points that span fewer dimensions than there are of them have no Cholesky factor without this.
  lower.diagonal().array() += std::max(1e-9 * lower.diagonal().maxCoeff(), 1e-100);
  const Eigen::LLT<Eigen::Ref<MatrixXd>> factored_in_place(lower);
  Matrix<float> points(products.rows(), products.rows());
  for (Index i = 0; i < side; ++i) {
    float* const point = points.row(static_cast<std::size_t>(i)).data();
    for (Index k = 0; k <= i; ++k) point[k] = static_cast<float>(lower(i, k));
  }
  return points;
}

}  // namespace tessom
