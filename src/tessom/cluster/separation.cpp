#include "tessom/cluster/separation.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "tessom/core/parallel.h"
#include "tessom/search/matrix_product.h"

namespace tessom {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double ridge_rows = 2.01;  // The covariance is shrunk as by this many rows a dimension.
constexpr double shallowest_valley = 0.73;  // Its density, as a share of the lower peak's.
constexpr double farthest_in_side = 8;      // In median absolute deviations.
constexpr std::size_t least_rows_in_ball = 16;

// Two sets of rows on a line, along which their means are at about 0 and 1.
struct Projection {
  std::array<ArrayXd, 2> places;
  std::array<ArrayXd, 2> weights;  // They add up to the effective number of rows (Kish 1965).
  double dimensions = 1;
};

auto as_eigen(Matrix<float>& matrix) {
  return Eigen::Map<Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>(
      matrix.values().data(), static_cast<Index>(matrix.rows()),
      static_cast<Index>(matrix.columns()));
}

using TwoSides = std::array<std::span<const std::size_t>, 2>;

// A side's rows less their mean, padded with zeros for product().
Matrix<float> offsets_of(const RowCloud& cloud, std::span<const std::size_t> rows,
                         const ArrayXd& weights, VectorXd& mean) {
  const std::size_t columns = cloud.points.columns();
  const auto point = [&](Index i) {
    return Eigen::Map<const Eigen::VectorXf>(
               cloud.points.row(rows[static_cast<std::size_t>(i)]).data(),
               static_cast<Index>(columns))
        .cast<double>();
  };
  mean = VectorXd::Zero(static_cast<Index>(columns));
  for (Index i = 0; i < weights.size(); ++i) mean += weights[i] * point(i);
  mean /= weights.sum();
  Matrix<float> offsets(rows.size(), divide_up(columns, product_width) * product_width);
  for (Index i = 0; i < weights.size(); ++i) {
    as_eigen(offsets).row(i).head(mean.size()) = (point(i) - mean).cast<float>();
  }
  return offsets;
}

// In many dimensions some line parts any two sets. So each row is put on the line that the other
// rows give, by the formula of Sherman and Morrison.
Projection projected(const RowCloud& cloud, const TwoSides& sides) {
  const auto columns = static_cast<Index>(cloud.points.columns());
  Projection line;
  for (const std::size_t side : {0U, 1U}) {
    line.weights[side].resize(std::ssize(sides[side]));
    for (Index i = 0; const std::size_t row : sides[side]) {
      line.weights[side][i++] = cloud.weights[row];
    }
  }
  const double total = line.weights[0].sum() + line.weights[1].sum();
  const double factor = total / (line.weights[0].square().sum() + line.weights[1].square().sum());
  std::array<Matrix<float>, 2> offsets;
  std::array<VectorXd, 2> means;
  MatrixXd scatter = MatrixXd::Zero(columns, columns);
  for (const std::size_t side : {0U, 1U}) {
    const ArrayXd& weights = line.weights[side] *= factor;
    offsets[side] = offsets_of(cloud, sides[side], weights, means[side]);
    Matrix<float> weighted = offsets[side];
    as_eigen(weighted).array().colwise() *= weights.cast<float>();
    Matrix<float> own = product(weighted, Transposed::yes, offsets[side], 1);
    scatter += as_eigen(own).topLeftCorner(columns, columns).cast<double>();
  }
  line.dimensions = std::fmax(std::pow(scatter.trace(), 2) / scatter.squaredNorm(), 1);
  const VectorXd difference = means[1] - means[0];
  scatter.diagonal().array() +=
      ridge_rows * scatter.trace() / (total * factor) + 1e-12 * difference.squaredNorm() + 1e-60;

  const Eigen::LLT<MatrixXd> whitening(scatter);
  const VectorXd between = whitening.matrixL().solve(difference);
  Matrix<float> inverse(offsets[0].columns(), offsets[0].columns());
  as_eigen(inverse).topLeftCorner(columns, columns) =
      whitening.matrixU().solve(MatrixXd::Identity(columns, columns)).cast<float>();
  for (const std::size_t side : {0U, 1U}) {
    Matrix<float> white = tessom::product(offsets[side], Transposed::no, inverse, 1);
    const ArrayXd& weights = line.weights[side];
    const ArrayXd squares = as_eigen(white).rowwise().squaredNorm().cast<double>();
    const ArrayXd along =
        (as_eigen(white).leftCols(columns) * between.cast<float>()).cast<double>();
    // Without a row, its side's mean moves away from it by this share of its offset.
    const ArrayXd recoil = weights / (weights.sum() - weights).max(1e-9 * weights.sum());
    const ArrayXd shift = side == 0 ? recoil : ArrayXd(-recoil);
    const ArrayXd product = along + shift * squares;
    const ArrayXd length = between.squaredNorm() + shift * (along + product);
    const ArrayXd loss = weights * (1 + recoil);
    const ArrayXd gain = loss / (1 - loss * squares).max(1e-9);
    line.places[side] = static_cast<double>(side) + (1 + recoil) * product * (1 + gain * squares) /
                                                        (length + gain * product.square());
  }
  return line;
}

bool is_finite(const Projection& line) {
  return line.places[0].allFinite() && line.places[1].allFinite();
}

double value_of_rank(ArrayXd values, Index rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

double middle_value(const ArrayXd& values) {
  return value_of_rank(values, values.size() / 2);
}

// Slides windows of several widths between the sides' medians, and compares the rows in one that
// holds the border with those in the fullest window on each side of it.
double valley_along(const Projection& line) {
  constexpr int bins = 24;  // Between the medians. There are as many more beyond each.
  if (!is_finite(line)) return 0;
  const double start = middle_value(line.places[0]);
  const double length = middle_value(line.places[1]) - start;
  if (length <= 0) return 0;
  const Index first_side = line.places[0].size();
  ArrayXd places(first_side + line.places[1].size());
  places << line.places[0], line.places[1];
  places = ((places - start) / length + 1) * bins;
  ArrayXd below = ArrayXd::Zero(3 * bins + 1);
  for (Index i = 0; i < places.size(); ++i) {
    if (places[i] < 0 || places[i] >= 3 * bins) continue;
    below[static_cast<Index>(places[i]) + 1] +=
        i < first_side ? line.weights[0][i] : line.weights[1][i - first_side];
  }
  std::partial_sum(below.begin(), below.end(), below.begin());
  const double border =
      (value_of_rank(places, first_side - 1) + value_of_rank(places, first_side)) / 2;

  double deepest = 0;
  for (const int width : {2, 3, 4, 6, 8, 12, 16}) {
    const auto fullest = [&](int first, int last) {
      const int count = last - first + 1;
      return (below.segment(first + width, count) - below.segment(first, count)).maxCoeff();
    };
    for (int at = bins; at + width <= 2 * bins; ++at) {
      if (border < at || border > at + width) continue;
      const double peak =
          std::min(fullest(std::min(bins - width / 2, at - width), at - width),
                   fullest(at + width, std::max(2 * bins - (width + 1) / 2, at + width)));
      deepest = std::max(deepest, shortfall(fullest(at, at), shallowest_valley * peak));
    }
  }
  return deepest;
}

// One wild row would hide any separation, so each side's far outliers are left out.
Separation separation_along(const Projection& line) {
  if (!is_finite(line)) return {};
  std::array<double, 2> rows = {};
  std::array<double, 2> means = {};
  double deviation = 0;
  for (const std::size_t side : {0U, 1U}) {
    const ArrayXd& places = line.places[side];
    const ArrayXd offsets = (places - middle_value(places)).abs();
    const ArrayXd weights =
        (offsets <= farthest_in_side * middle_value(offsets)).select(line.weights[side], 0);
    rows[side] = weights.sum();
    means[side] = (weights * places).sum() / rows[side];
    deviation += std::sqrt((weights * (places - means[side]).square()).sum() / rows[side]) / 2;
  }
  return {std::max(means[1] - means[0], 0.0) / std::max(deviation, 1e-6), valley_along(line),
          line.dimensions, rows[0] * rows[1] / (rows[0] + rows[1])};
}

}  // namespace

double valley_near(const RowCloud& cloud, std::span<const std::size_t> one_side,
                   std::span<const std::size_t> other_side, std::span<const double> contact) {
  const TwoSides sides = {one_side, other_side};
  std::vector<std::tuple<double, std::size_t, std::size_t>> ball;  // With each side and row.
  for (const std::size_t side : {0U, 1U}) {
    for (const std::size_t row : sides[side]) {
      ball.emplace_back(squared_distance(cloud.points.row(row), contact), side, row);
    }
  }
  double deepest = 0;
  for (std::size_t size = ball.size() / 3; size >= least_rows_in_ball; size /= 3) {
    std::ranges::nth_element(ball, ball.begin() + static_cast<std::ptrdiff_t>(size));
    ball.resize(size);
    std::array<std::vector<std::size_t>, 2> near;
    for (const auto& [square, side, row] : ball) near[side].push_back(row);
    if (std::min(near[0].size(), near[1].size()) < least_tested_side) break;
    deepest = std::max(deepest, valley_along(projected(cloud, {near[0], near[1]})));
  }
  return deepest;
}

Separation separation_of(const RowCloud& cloud, std::span<const std::size_t> one_side,
                         std::span<const std::size_t> other_side) {
  return separation_along(projected(cloud, {one_side, other_side}));
}

double shortfall(double count, double expected) {
  return std::numbers::sqrt2 * (std::sqrt(expected) - std::sqrt(count + 0.125));
}

}  // namespace tessom
