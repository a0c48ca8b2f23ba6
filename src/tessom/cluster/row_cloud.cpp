#include "tessom/cluster/row_cloud.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/cluster/jitter.h"
#include "tessom/cluster/row_sample.h"
#include "tessom/core/parallel.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

constexpr std::size_t most_cloud_dimensions = 32;

std::size_t cloud_rows(std::size_t units, std::size_t columns) {
  return std::min(std::clamp<std::size_t>(200 * units, 5000, 20'000),
                  std::max<std::size_t>(4'000'000 / columns, 1000));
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
    if (std::isnan(column[i]))
      column[i] = of_winners[i] + residuals[random.below(residuals.size())];
  }
}

void make_continuous(const Map& map, RowCloud& cloud, std::uint64_t seed, std::size_t threads) {
  std::vector<const Feature*> features;
  for (const Feature& feature : map.preparation.features) {
    if (!feature.is_constant) features.push_back(&feature);
  }
  const std::size_t rows = cloud.points.rows();
  const auto treat = [&](std::size_t first, std::size_t last) {
    std::vector<float> column(rows);
    std::vector<float> of_winners(rows);
    for (std::size_t k = first; k < last; ++k) {
      Random random(scrambled(seed) + k);
      for (std::size_t i = 0; i < rows; ++i) {
        column[i] = cloud.points(i, k);
        of_winners[i] = map.prototypes(cloud.winners[i], k);
      }
      if (k < features.size() && features[k]->category) {
        blur_category(column, random);
      } else {
        jitter_ties(column, random);
      }
      fill_missing(column, of_winners, random);
      for (std::size_t i = 0; i < rows; ++i) cloud.points(i, k) = column[i];
    }
  };
  parallel_for(cloud.points.columns(), grain_for(100 * rows), threads, treat);
}

Matrix<float> made_euclidean(const Geometry& geometry, const Matrix<float>& rows) {
  Matrix<float> points(rows.rows(), geometry.euclidean_dimensions(rows.columns()));
  std::vector<double> point(points.columns());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    std::ranges::copy(rows.row(i), point.begin());
    geometry.make_euclidean(point);
    std::ranges::transform(point, points.row(i).begin(),
                           [](double value) { return static_cast<float>(value); });
  }
  return points;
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
  double mean_weight = 0;
  for (const std::size_t row : chosen) {
    cloud.winners.push_back(placement.winners[row]);
    mean_weight += placement.weight(row) / static_cast<double>(chosen.size());
  }
  for (const std::size_t row : chosen) {
    cloud.weights.push_back(std::max(placement.weight(row) / mean_weight, 1e-30));
  }
  make_continuous(map, cloud, seed, threads);
  cloud.points = made_euclidean(*map.geometry, cloud.points);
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
