#include "tessom/cluster/separation.h"

#include <Eigen/IterativeLinearSolvers>
#include <algorithm>
#include <cmath>
#include <vector>

namespace tessom {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index folds = 4;

double median_of(const VectorXd& values) {
  std::vector<double> copy(values.begin(), values.end());
  const auto middle = copy.begin() + values.size() / 2;
  std::nth_element(copy.begin(), middle, copy.end());
  return *middle;
}

MatrixXd gathered(const Matrix<double>& points, std::span<const std::size_t> rows) {
  MatrixXd result(rows.size(), points.columns());
  for (Index i = 0; i < result.rows(); ++i) {
    result.row(i) = Eigen::Map<const VectorXd>(points.row(rows[static_cast<std::size_t>(i)]).data(),
                                               result.cols());
  }
  return result;
}

// One wild row would hide any gap.
std::vector<std::size_t> without_outliers(const Matrix<double>& points,
                                          std::span<const std::size_t> side) {
  MatrixXd values = gathered(points, side);
  for (Index k = 0; k < values.cols(); ++k) values.col(k).array() -= median_of(values.col(k));
  const VectorXd distances = values.rowwise().norm();
  const double limit = 5 * median_of(distances);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < side.size(); ++i) {
    if (distances[static_cast<Index>(i)] <= limit) kept.push_back(side[i]);
  }
  return kept;
}

// Fisher's direction is that of a regression of the side on the rows. Stopping early draws it
// towards the line between the means, which is the safer guess from few rows.
VectorXd parting_direction(const MatrixXd& values, const ArrayXd& side, const ArrayXd& weights) {
  const ArrayXd roots = weights.sqrt();
  const VectorXd mean = values.transpose() * weights.matrix() / weights.sum();
  const MatrixXd centred = roots.matrix().asDiagonal() * (values.rowwise() - mean.transpose());
  Eigen::LeastSquaresConjugateGradient<MatrixXd, Eigen::IdentityPreconditioner> solver(centred);
  solver.setMaxIterations(std::clamp<Index>(values.rows() / (2 * values.cols()), 1, 6));
  solver.setTolerance(1e-6);
  const VectorXd target = roots * side;
  return solver.solve(target);
}

double weighted_mean(const ArrayXd& values, const ArrayXd& weights) {
  return (values * weights).sum() / weights.sum();
}

// The two sides' means fall near 0 and 1.
ArrayXd held_out_projections(const MatrixXd& values, const ArrayXd& side, const ArrayXd& weights) {
  ArrayXd projections(values.rows());
  for (Index fold = 0; fold < folds; ++fold) {
    ArrayXd others = weights;
    for (Index i = fold; i < values.rows(); i += folds) others[i] = 0;
    const ArrayXd along = values * parting_direction(values, side, others);
    const double start = weighted_mean(along, others * (1 - side));
    const double end = weighted_mean(along, others * side);
    for (Index i = fold; i < values.rows(); i += folds) {
      projections[i] = (along[i] - start) / (end - start);
    }
  }
  return projections;
}

struct Side {
  double mean = 0;
  double deviation = 0;
  double one_row = 0;  // One over the effective number of rows.
};

Side side_along(const ArrayXd& along, const ArrayXd& weights) {
  const double mean = weighted_mean(along, weights);
  const double one_row = weights.square().sum() / std::pow(weights.sum(), 2);
  return {mean, std::sqrt(weighted_mean((along - mean).square(), weights) / (1 - one_row)),
          one_row};
}

}  // namespace

Separation separation_of(const Matrix<double>& points, std::span<const double> weights,
                         std::span<const std::size_t> one_side,
                         std::span<const std::size_t> other_side) {
  if (std::min(one_side.size(), other_side.size()) < folds) return {};
  std::vector<std::size_t> rows = without_outliers(points, one_side);
  const auto first_side = static_cast<Index>(rows.size());
  for (const std::size_t row : without_outliers(points, other_side)) rows.push_back(row);
  ArrayXd side = ArrayXd::Ones(static_cast<Index>(rows.size()));
  side.head(first_side) = 0;
  ArrayXd row_weights(side.size());
  std::ranges::transform(rows, row_weights.data(), [&](std::size_t row) { return weights[row]; });
  row_weights /= row_weights.maxCoeff();

  const ArrayXd along = held_out_projections(gathered(points, rows), side, row_weights);
  const Side one = side_along(along, row_weights * (1 - side));
  const Side other = side_along(along, row_weights * side);
  const double apart = other.mean - one.mean;
  const double deviations = std::max(one.deviation + other.deviation, 1e-6);
  const double distance = 2 * apart / deviations;
  if (!(distance > 0)) return {};

  const auto weight_near = [&](double place) {
    return ((along - place).abs() < apart / 6).select(row_weights, 0).sum();
  };
  const double border = one.mean + apart * one.deviation / deviations;
  // However many rows there are, a few percent over an even spread is no gap.
  const double scarcity = std::max(one.one_row + other.one_row, 0.005);
  return {distance, std::log(distance / std::sqrt(12)) / std::sqrt(scarcity),
          weight_near(border) / std::min(weight_near(one.mean), weight_near(other.mean)),
          std::min(one_side.size(), other_side.size())};
}

}  // namespace tessom
