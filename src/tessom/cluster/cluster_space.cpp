#include "tessom/cluster/cluster_space.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/cluster/column_gaps.h"
#include "tessom/cluster/row_sample.h"
#include "tessom/core/random.h"
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

// Among more columns, no single one can decide a merge.
constexpr std::size_t most_compared_columns = 32;
constexpr double least_shared_variance = 0.1;
constexpr double most_stress = 10;
constexpr double spread_of_runs = 0.3;  // Of the deviation. More would drown the other columns.

// A row for each column, such that the product of two rows is their correlation.
Matrix<double> standardised_columns(const Matrix<double>& points, std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  Matrix<double> columns(points.columns(), points.rows());
  for (std::size_t k = 0; k < points.columns(); ++k) {
    double mean = 0;
    for (std::size_t i = 0; i < points.rows(); ++i) mean += points(i, k) * weights[i] / total;
    for (std::size_t i = 0; i < points.rows(); ++i) {
      columns(k, i) = (points(i, k) - mean) * std::sqrt(weights[i] / total);
    }
    scale_to_length_one(columns.row(k));
  }
  return columns;
}

}  // namespace

ClusterSpace::ClusterSpace(const Map& map, const Prepared& rows, const Placement& placement)
    : map_(&map), factors_(map.geometry->euclidean_dimensions(rows.values.columns()), 1) {
  const std::vector<std::size_t> chosen = sampled_rows(placement, enough_rows(dimensions()));
  sample_ = Matrix<double>(chosen.size(), dimensions());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    winners_.push_back(placement.winners[chosen[i]]);
    weights_.push_back(placement.weight(chosen[i]));
    locate(rows.values.row(chosen[i]), winners_[i], sample_.row(i));
  }
  const bool has_own_columns = dimensions() == rows.values.columns();
  if (has_own_columns && dimensions() <= most_compared_columns) discount_lone_columns();
  blur_steps();
  const bool is_scaled = map.preparation.scaling != Scaling::none;
  if (is_scaled && dimensions() <= most_compared_columns) stress_gaps();
}

void ClusterSpace::locate(std::span<const float> row, Unit winner, std::span<double> point) const {
  const std::span<const float> prototype = map_->prototypes.row(winner);
  for (std::size_t k = 0; k < row.size(); ++k) {
    point[k] = std::isnan(row[k]) ? prototype[k] : row[k];
  }
  map_->geometry->make_euclidean(point);
  for (std::size_t k = 0; k < point.size(); ++k) point[k] *= factors_[k];
}

// A column that goes with no other, such as the year of a survey, cuts every group alike. Its
// squares count half, so that it does not win a close call against several columns that agree.
void ClusterSpace::discount_lone_columns() {
  const Matrix<double> columns = standardised_columns(sample_, weights_);
  for (std::size_t k = 0; k < dimensions(); ++k) {
    const auto own = columns.row(k);
    bool is_lone = true;
    for (std::size_t other = 0; is_lone && other < dimensions(); ++other) {
      const double correlation =
          std::inner_product(own.begin(), own.end(), columns.row(other).begin(), 0.0);
      is_lone = other == k || correlation * correlation < least_shared_variance;
    }
    if (is_lone) stretch(k, std::sqrt(0.5));
  }
}

// A column's own gaps swell its deviation, so scaling has shrunk the very column that shows groups.
void ClusterSpace::stress_gaps() {
  std::vector<double> values(sample_.rows());
  for (std::size_t k = 0; k < dimensions(); ++k) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = sample_(i, k);
    std::ranges::sort(values);
    stretch(k, std::clamp(spread_of_runs / std::sqrt(share_within_runs(values)), 1.0, most_stress));
  }
}

void ClusterSpace::stretch(std::size_t column, double factor) {
  factors_[column] *= factor;
  for (std::size_t i = 0; i < sample_.rows(); ++i) sample_(i, column) *= factor;
}

// A column of whole numbers has a gap after each. Spreading every value over the column's usual
// step leaves only the gaps that rounding did not make.
void ClusterSpace::blur_steps() {
  Random random(1);
  std::vector<double> values(sample_.rows());
  for (std::size_t k = 0; k < dimensions(); ++k) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = sample_(i, k);
    std::ranges::sort(values);
    // A value that does not recur may be a filled gap, which is on no step.
    double step = HUGE_VAL;
    double last_recurring = -HUGE_VAL;
    std::size_t repeats = 0;
    for (std::size_t i = 0; i < values.size();) {
      const auto end = std::ranges::upper_bound(values, values[i]) - values.begin();
      const std::size_t run = static_cast<std::size_t>(end) - i;
      if (run > 1 + values.size() / 50) {
        step = std::min(step, values[i] - last_recurring);
        last_recurring = values[i];
        repeats += run;
      }
      i += run;
    }
    if (step == HUGE_VAL || 2 * repeats < values.size()) continue;
    for (std::size_t i = 0; i < values.size(); ++i) {
      sample_(i, k) += (random.uniform() - 0.5) * step;
    }
  }
}

}  // namespace tessom
