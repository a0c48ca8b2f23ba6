#include "tessom/cluster/separation.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <vector>

#include "tessom/core/parallel.h"
#include "tessom/core/sorting.h"
#include "tessom/search/matrix_product.h"

namespace tessom {
namespace {

constexpr double ridge_rows = 2.01;  // The covariance is shrunk as by this many rows a dimension.
constexpr double shallowest_valley = 0.73;  // Its density, as a share of the lower peak's.
constexpr double farthest_in_side = 8;      // In median absolute deviations.
constexpr std::size_t least_rows_in_ball = 16;

// The rows of one side, and then those of the other.
struct TwoSides {
  std::vector<std::size_t> rows;
  std::size_t border = 0;

  std::size_t first(std::size_t side) const { return side == 0 ? 0 : border; }
  std::size_t last(std::size_t side) const { return side == 0 ? border : rows.size(); }
  std::span<const double> of(std::size_t side, const std::vector<double>& all) const {
    return std::span(all).first(last(side)).subspan(first(side));
  }
};

TwoSides two_sides(std::span<const std::size_t> one, std::span<const std::size_t> other) {
  TwoSides sides = {std::vector<std::size_t>(one.size() + other.size()), one.size()};
  std::ranges::copy(other, std::ranges::copy(one, sides.rows.begin()).out);
  return sides;
}

// The rows on a line, along which the sides' means are at about 0 and 1.
struct Projection {
  std::vector<double> places;
  std::vector<double> weights;  // They add up to the effective number of rows (Kish 1965).
  double dimensions = 1;
  std::array<double, 2> medians = {};
};

double value_of_rank(std::vector<double> values, std::size_t rank) {
  select_rank(values, rank);
  return values[rank];
}

double middle_value(std::span<const double> values) {
  return value_of_rank({values.begin(), values.end()}, values.size() / 2);
}

auto as_eigen(std::span<const double> values) {
  return Eigen::Map<const Eigen::ArrayXd>(values.data(), std::ssize(values));
}

std::vector<double> effective_weights(const RowCloud& cloud, const std::vector<std::size_t>& rows) {
  std::vector<double> weights(rows.size());
  std::ranges::transform(rows, weights.begin(),
                         [&](std::size_t row) { return cloud.weights[row]; });
  const double factor = as_eigen(weights).sum() / as_eigen(weights).square().sum();
  for (double& weight : weights) weight *= factor;
  return weights;
}

// Puts a side's rows, less their mean, in its columns of `offsets`. Returns the mean.
Eigen::VectorXd set_offsets(const RowCloud& cloud, const TwoSides& sides, std::size_t side,
                            const std::vector<double>& weights, Matrix<float>& offsets) {
  const std::size_t columns = cloud.points.columns();
  Eigen::VectorXd mean = Eigen::VectorXd::Zero(static_cast<Eigen::Index>(columns));
  double* const centre = mean.data();
  for (std::size_t i = sides.first(side); i < sides.last(side); ++i) {
    const std::span<const float> point = cloud.points.row(sides.rows[i]);
    const double weight = weights[i];
    for (std::size_t k = 0; k < columns; ++k) centre[k] += weight * point[k];
  }
  mean /= as_eigen(sides.of(side, weights)).sum();
  for (std::size_t i = sides.first(side); i < sides.last(side); ++i) {
    const std::span<const float> point = cloud.points.row(sides.rows[i]);
    for (std::size_t k = 0; k < columns; ++k) {
      offsets(k, i) = static_cast<float>(point[k] - centre[k]);
    }
  }
  return mean;
}

// In many dimensions some line parts any two sets. So each row is put on the line that the other
// rows give, by the formula of Sherman and Morrison. Nothing if the numbers overflow.
std::optional<Projection> projected(const RowCloud& cloud, const TwoSides& sides) {
  const std::size_t count = sides.rows.size();
  Projection line = {std::vector<double>(count), effective_weights(cloud, sides.rows)};
  Matrix<float> offsets(cloud.points.columns(), divide_up(count, product_width) * product_width);
  Eigen::VectorXd between = set_offsets(cloud, sides, 1, line.weights, offsets);
  between -= set_offsets(cloud, sides, 0, line.weights, offsets);
  std::vector<float> weights(offsets.columns());
  std::ranges::copy(line.weights, weights.begin());

  Matrix<double> lower = scatter_of(offsets, weights);
  using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Eigen::Map<Rows> scatter(lower.values().data(), between.size(), between.size());
  const double trace = scatter.trace();
  line.dimensions =
      std::fmax(trace * trace / (2 * scatter.squaredNorm() - scatter.diagonal().squaredNorm()), 1);
  scatter.diagonal().array() +=
      ridge_rows * trace / as_eigen(line.weights).sum() + 1e-12 * between.squaredNorm() + 1e-60;
  const Eigen::LLT<Eigen::Ref<Rows>> factored_in_place(scatter);
  between = factored_in_place.matrixL().solve(between);
  const Matrix<float> white = whiten(offsets, lower, {between.data(), lower.rows()});

  const double distance = between.squaredNorm();
  for (const std::size_t side : {0U, 1U}) {
    const double total = as_eigen(sides.of(side, line.weights)).sum();
    for (std::size_t i = sides.first(side); i < sides.last(side); ++i) {
      const double weight = line.weights[i];
      const double square = white(0, i);
      const double along = white(1, i);
      // Without a row, its side's mean moves away from it by this share of its offset.
      const double recoil = weight / std::max(total - weight, 1e-9 * total);
      const double shift = side == 0 ? recoil : -recoil;
      const double product = along + shift * square;
      const double length = distance + shift * (along + product);
      const double loss = weight * (1 + recoil);
      const double gain = loss / std::max(1 - loss * square, 1e-9);
      line.places[i] = static_cast<double>(side) + (1 + recoil) * product * (1 + gain * square) /
                                                       (length + gain * product * product);
    }
    if (!as_eigen(sides.of(side, line.places)).allFinite()) return {};
    line.medians[side] = middle_value(sides.of(side, line.places));
  }
  return line;
}

// A valley is deepest if it is empty, and each peak has half of the rows.
bool may_have_valley(std::size_t rows, double least_valley) {
  return shortfall(0, shallowest_valley * static_cast<double>(rows) / 2) > least_valley;
}

// Slides windows of several widths between the sides' medians, and compares the rows in one that
// holds the border with those in the fullest window on each side of it.
double valley_along(Projection line, std::size_t first_side) {
  constexpr int bins = 24;  // Between the medians. There are as many more beyond each.
  const double length = line.medians[1] - line.medians[0];
  if (length <= 0) return 0;
  Eigen::Array<double, 3 * bins + 1, 1> below = decltype(below)::Zero();
  for (std::size_t i = 0; double& place : line.places) {
    place = ((place - line.medians[0]) / length + 1) * bins;
    if (place >= 0 && place < 3 * bins) below[static_cast<int>(place) + 1] += line.weights[i];
    ++i;
  }
  std::partial_sum(below.begin(), below.end(), below.begin());
  select_rank(line.places, first_side);
  const double border =
      (as_eigen(std::span(line.places).first(first_side)).maxCoeff() + line.places[first_side]) / 2;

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
Separation separation_along(const Projection& line, const TwoSides& sides) {
  std::array<double, 2> rows = {};
  std::array<double, 2> means = {};
  double deviation = 0;
  for (const std::size_t side : {0U, 1U}) {
    const auto places = as_eigen(sides.of(side, line.places));
    const Eigen::ArrayXd offsets = (places - line.medians[side]).abs();
    const double farthest =
        farthest_in_side * middle_value({offsets.data(), static_cast<std::size_t>(offsets.size())});
    const Eigen::ArrayXd weights =
        (offsets <= farthest).select(as_eigen(sides.of(side, line.weights)), 0);
    rows[side] = weights.sum();
    means[side] = (weights * places).sum() / rows[side];
    deviation += std::sqrt((weights * (places - means[side]).square()).sum() / rows[side]) / 2;
  }
  return {std::max(means[1] - means[0], 0.0) / std::max(deviation, 1e-6), 0, line.dimensions,
          rows[0] * rows[1] / (rows[0] + rows[1])};
}

// Keeps the `count` rows of the least squares, and of equal ones the first.
void keep_nearest(std::size_t count, TwoSides& sides, std::vector<double>& squares) {
  const double limit = value_of_rank(squares, count);
  auto ties = count - static_cast<std::size_t>((as_eigen(squares) < limit).count());
  std::size_t kept = 0;
  std::size_t border = 0;
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const double square = squares[kept] = squares[i];
    sides.rows[kept] = sides.rows[i];
    kept += square < limit ? 1 : 0;
    if (square == limit && ties > 0) {
      --ties;
      ++kept;
    }
    if (i < sides.border) border = kept;
  }
  sides.border = border;
  sides.rows.resize(count);
  squares.resize(count);
}

}  // namespace

double valley_near(const RowCloud& cloud, std::span<const std::size_t> one_side,
                   std::span<const std::size_t> other_side, std::span<const double> contact,
                   double least_valley) {
  const auto is_worth_testing = [&](std::size_t rows) {
    return rows >= least_rows_in_ball && may_have_valley(rows, least_valley);
  };
  if (!is_worth_testing((one_side.size() + other_side.size()) / 3)) return 0;
  TwoSides ball = two_sides(one_side, other_side);
  std::vector<double> squares(ball.rows.size());
  const Eigen::ArrayXf centre = as_eigen(contact).cast<float>();
  std::ranges::transform(ball.rows, squares.begin(), [&](std::size_t row) {
    const Eigen::Map<const Eigen::ArrayXf> point(cloud.points.row(row).data(), centre.size());
    return (point - centre).square().sum();
  });
  double deepest = 0;
  for (std::size_t size = squares.size() / 3; is_worth_testing(size); size /= 3) {
    keep_nearest(size, ball, squares);
    if (std::min(ball.border, size - ball.border) < least_tested_side) break;
    if (std::optional<Projection> line = projected(cloud, ball)) {
      deepest = std::max(deepest, valley_along(std::move(*line), ball.border));
    }
  }
  return deepest;
}

Separation separation_of(const RowCloud& cloud, std::span<const std::size_t> one_side,
                         std::span<const std::size_t> other_side, double least_valley) {
  const TwoSides sides = two_sides(one_side, other_side);
  std::optional<Projection> line = projected(cloud, sides);
  if (!line) return {};
  Separation found = separation_along(*line, sides);
  if (may_have_valley(sides.rows.size(), least_valley)) {
    found.valley = valley_along(std::move(*line), sides.border);
  }
  return found;
}

double shortfall(double count, double expected) {
  return std::numbers::sqrt2 * (std::sqrt(expected) - std::sqrt(count + 0.125));
}

}  // namespace tessom
