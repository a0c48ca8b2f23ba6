#include "tessom/cluster/row_cloud.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>

#include "tessom/cluster/jitter.h"
#include "tessom/cluster/row_sample.h"
#include "tessom/core/parallel.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"
#include "tessom/geometry/geometry.h"
#include "tessom/search/matrix_product.h"

namespace tessom {
namespace {

constexpr std::size_t most_cloud_dimensions = 32;
constexpr std::size_t most_dimensions_for_axes = 96;
constexpr double likely_excess = 4;  // Of copies, over those that independent columns would make.

std::size_t cloud_rows(std::size_t units, std::size_t columns) {
  return std::min(std::clamp<std::size_t>(200 * units, 5000, 20'000),
                  std::max<std::size_t>(4'000'000 / columns, 1000));
}

// The chance that a row of independent columns has the same numbers as each of these. Categories
// and columns of two values are left out, since jitter spreads their copies widely.
std::vector<double> chances_of_repeat(const Matrix<float>& rows,
                                      const std::vector<bool>& is_category) {
  std::vector<double> chances(rows.rows(), 1);
  std::vector<std::uint32_t> sorted(rows.rows());
  for (std::size_t k = 0; k < rows.columns(); ++k) {
    if (is_category[k]) continue;
    // From here on, chance explains no copy.
    if (likely_excess * static_cast<double>(rows.rows()) * std::ranges::max(chances) <= 1) break;
    const auto bits = [&](std::size_t i) { return std::bit_cast<std::uint32_t>(rows(i, k)); };
    for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = bits(i);
    std::ranges::sort(sorted);
    const auto second = std::ranges::upper_bound(sorted, sorted.front());
    if (second == sorted.end() || *second == sorted.back()) continue;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), bits(i));
      chances[i] *= static_cast<double>(last - first) / static_cast<double>(sorted.size());
    }
  }
  return chances;
}

// Copies of a row would pass for a tight group. So those beyond what coarse columns explain give
// their weight to the others. A row that is a large share of the table keeps many.
RowCloud without_copies(RowCloud cloud, const std::vector<bool>& is_category) {
  std::map<std::string_view, std::vector<std::size_t>> copies;
  for (std::size_t i = 0; i < cloud.points.rows(); ++i) {
    const std::span<const float> row = cloud.points.row(i);
    copies[{reinterpret_cast<const char*>(row.data()), row.size_bytes()}].push_back(i);
  }
  if (copies.size() == cloud.points.rows()) return cloud;
  const std::vector<double> chances = chances_of_repeat(cloud.points, is_category);
  const auto total = static_cast<double>(cloud.points.rows());
  std::vector<std::size_t> kept;
  for (const auto& [bytes, rows] : copies) {
    const auto count = static_cast<double>(rows.size());
    const double explained =
        std::max(likely_excess * total * chances[rows[0]], count * count / total);
    const auto keep = static_cast<std::size_t>(std::ceil(std::min(explained, count)));
    kept.insert(kept.end(), rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(keep));
    for (std::size_t i = keep; i < rows.size(); ++i) {
      cloud.weights[rows[i % keep]] += cloud.weights[rows[i]];
    }
  }
  std::ranges::sort(kept);
  return rows_at(cloud, kept);
}

// A missing value is the winner's, plus another row's difference from its own winner (a residual
// hot deck). Without that, the rows would huddle around each prototype.
void fill_missing(std::vector<float>& column, const std::vector<float>& of_winners,
                  Random& random) {
  std::vector<float> residuals;
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (!std::isnan(column[i])) residuals.push_back(column[i] - of_winners[i]);
  }
  if (residuals.empty()) residuals = {0};
  for (std::size_t i = 0; i < column.size(); ++i) {
    if (!std::isnan(column[i])) continue;
    column[i] = of_winners[i] + residuals[random.below(residuals.size())];
  }
}

void make_continuous(const Map& map, const std::vector<bool>& is_category, RowCloud& cloud,
                     std::uint64_t seed, std::size_t threads) {
  const std::size_t rows = cloud.points.rows();
  const auto treat = [&](std::size_t first, std::size_t last) {
    std::vector<float> column(rows);
    std::vector<float> of_winners(rows);
    for (std::size_t k = first; k < last; ++k) {
      Random random(scrambled(seed) + k);
      for (std::size_t i = 0; i < rows; ++i) column[i] = cloud.points(i, k);
      if (is_category[k]) {
        blur_category(column, random);
      } else {
        jitter_ties(column, random);
      }
      if (known_columns(column) < rows) {
        for (std::size_t i = 0; i < rows; ++i) of_winners[i] = map.prototypes(cloud.winners[i], k);
        fill_missing(column, of_winners, random);
      }
      for (std::size_t i = 0; i < rows; ++i) cloud.points(i, k) = column[i];
    }
  };
  // Threads keep to their own cache lines, where there are enough columns for that.
  const std::size_t least = std::clamp<std::size_t>(cloud.points.columns() / 4, 1, 32);
  parallel_for(cloud.points.columns(), std::max(grain_for(100 * rows), least), threads, treat);
}

Matrix<float> made_euclidean(const Geometry& geometry, Matrix<float> rows, std::size_t threads) {
  const std::size_t dimensions = geometry.euclidean_dimensions(rows.columns());
  auto wider = Matrix<float>::unfilled(dimensions == rows.columns() ? 0 : rows.rows(), dimensions);
  Matrix<float>& points = dimensions == rows.columns() ? rows : wider;
  const auto convert = [&](std::size_t first, std::size_t last) {
    std::vector<double> point(points.columns());
    for (std::size_t i = first; i < last; ++i) {
      std::ranges::copy(rows.row(i), point.begin());
      geometry.make_euclidean(point);
      std::ranges::transform(point, points.row(i).begin(),
                             [](double value) { return static_cast<float>(value); });
    }
  };
  parallel_for(rows.rows(), grain_for(rows.columns()), threads, convert);
  return std::move(points);
}

// The points in a subspace that nearly holds their leading axes, by subspace iteration.
Matrix<float> in_leading_subspace(Matrix<float> points, std::size_t threads) {
  constexpr std::size_t dimensions = most_cloud_dimensions + 16;
  const Samples all = Samples::checked(points.values(), points.columns(), {}, false);
  const std::vector<double> mean = mean_of(all, spread_rows(all, 1000));
  const std::vector<float> centre(mean.begin(), mean.end());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    std::ranges::transform(points.row(i), centre, points.row(i).begin(), std::minus());
  }
  const auto orthonormal = [](const Matrix<float>& columns) {
    Matrix<float> rows = transposed(columns);
    make_rows_orthonormal(rows, 0);
    return transposed(rows);
  };
  Random random(0);
  Matrix<float> scores(points.rows(), dimensions);
  for (float& score : scores.values()) score = static_cast<float>(random.uniform() - 0.5);
  for (int pass = 0; pass < 3; ++pass) {
    // Another product would square the size of the numbers.
    float largest = 1e-30F;
    for (const float score : scores.values()) largest = std::max(largest, std::abs(score));
    for (float& score : scores.values()) score /= largest;
    const Matrix<float> axes = orthonormal(product(points, Transposed::yes, scores, threads));
    scores = product(points, Transposed::no, axes, threads);
  }
  return scores;
}

Matrix<float> principal_components(const Matrix<float>& points, std::size_t threads) {
  const PrincipalAxes axes = principal_axes(Samples(points), most_cloud_dimensions);
  Matrix<float> components(points.rows(), std::max<std::size_t>(axes.directions.rows(), 1));
  const auto project = [&](std::size_t first, std::size_t last) {
    std::vector<double> centred(points.columns());
    for (std::size_t i = first; i < last; ++i) {
      std::ranges::transform(points.row(i), axes.mean, centred.begin(), std::minus<>());
      for (std::size_t k = 0; k < axes.directions.rows(); ++k) {
        components(i, k) = static_cast<float>(std::transform_reduce(
            centred.begin(), centred.end(), axes.directions.row(k).begin(), 0.0));
      }
    }
  };
  parallel_for(points.rows(), grain_for(axes.directions.values().size()), threads, project);
  return components;
}

}  // namespace

RowCloud cloud_of(const Map& map, const Prepared& rows, const Placement& placement,
                  std::uint64_t seed, std::size_t threads) {
  const std::vector<std::size_t> chosen =
      sampled_rows(placement, cloud_rows(map.lattice.units(), rows.values.columns()));
  RowCloud cloud = {rows_at(rows.values, chosen), {}, {}};
  for (const std::size_t row : chosen) {
    cloud.winners.push_back(placement.winners[row]);
    cloud.weights.push_back(placement.weight(row));
  }
  std::vector<bool> is_category;
  for (const Feature& feature : map.preparation.features) {
    if (!feature.is_constant) is_category.push_back(feature.category.has_value());
  }
  is_category.resize(rows.values.columns());
  cloud = without_copies(std::move(cloud), is_category);
  const double mean_weight = std::reduce(cloud.weights.begin(), cloud.weights.end()) /
                             static_cast<double>(cloud.weights.size());
  for (double& weight : cloud.weights) weight = std::max(weight / mean_weight, 1e-30);
  make_continuous(map, is_category, cloud, seed, threads);
  cloud.points = made_euclidean(*map.geometry, std::move(cloud.points), threads);
  if (cloud.points.columns() > most_dimensions_for_axes) {
    cloud.points = in_leading_subspace(std::move(cloud.points), threads);
  }
  if (cloud.points.columns() > most_cloud_dimensions) {
    cloud.points = principal_components(cloud.points, threads);
  }
  return cloud;
}

RowCloud rows_at(const RowCloud& cloud, const std::vector<std::size_t>& rows) {
  RowCloud part = {rows_at(cloud.points, rows), {}, {}};
  for (const std::size_t row : rows) {
    part.weights.push_back(cloud.weights[row]);
    part.winners.push_back(cloud.winners[row]);
  }
  return part;
}

}  // namespace tessom
