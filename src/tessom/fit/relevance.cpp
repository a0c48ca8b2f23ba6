#include "tessom/fit/relevance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "tessom/preprocess/raw_features.h"
#include "tessom/search/layers.h"

namespace tessom {
namespace {

constexpr std::size_t rows_for_relevance = 1000;
constexpr std::size_t relief_neighbours = 5;
// A sample may miss what a feature tells, so none is left out.
constexpr double least_relevance = 0.1;

// Between all the rows, by some of their columns. A missing value counts as the column's mean.
Matrix<double> distances_within(const Samples& samples, std::span<const std::size_t> rows,
                                std::size_t first, std::size_t columns) {
  Matrix<float> points = columns_of(samples, rows, first, columns);
  const std::vector<double> mean = mean_of(samples, rows);
  for (std::size_t at = 0; float& value : points.values()) {
    if (std::isnan(value)) value = static_cast<float>(mean[first + at % columns]);
    ++at;
  }
  return DistanceTable(points, Metric::euclidean).from(Samples(points), 1);
}

// The mean absolute difference in each column, over pairs of rows.
class MeanDifferences {
 public:
  explicit MeanDifferences(std::size_t columns) : sums_(columns), pairs_(columns) {}

  void add(std::span<const float> a, std::span<const float> b) {
    for (std::size_t k = 0; k < sums_.size(); ++k) {
      if (std::isnan(a[k] - b[k])) continue;
      sums_[k] += std::abs(a[k] - b[k]);
      ++pairs_[k];
    }
  }

  double of(std::size_t column) const { return sums_[column] / pairs_[column]; }

 private:
  std::vector<double> sums_;
  std::vector<double> pairs_;
};

}  // namespace

Message relevance_on_sample(const Message& job, const Prepared& sample) {
  const auto columns = unpacked<std::size_t>(job);
  const Samples samples = sample.samples();
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    const std::span<const float> target = samples.row(row).subspan(columns);
    if (known_columns(target) == target.size()) rows.push_back(row);
  }
  std::vector<double> gains(columns);
  if (rows.empty()) return packed(gains);
  const Matrix<double> apart = distances_within(samples, rows, 0, columns);
  const Matrix<double> targets =
      distances_within(samples, rows, columns, samples.columns() - columns);
  // Two targets are alike if they are nearer than the root mean square: of classes, the same one.
  const auto all = targets.values();
  const double alike = std::sqrt(std::inner_product(all.begin(), all.end(), all.begin(), 0.0) /
                                 static_cast<double>(all.size()));
  std::array found = {MeanDifferences(columns), MeanDifferences(columns)};  // Hits, and misses.
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::array<std::vector<std::pair<double, std::size_t>>, 2> others;
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (j != i) others.at(targets(i, j) > alike ? 1 : 0).emplace_back(apart(i, j), rows[j]);
    }
    for (std::size_t kind = 0; kind < 2; ++kind) {
      auto& own = others.at(kind);
      const auto nearest = std::span(own).first(std::min(relief_neighbours, own.size()));
      std::ranges::partial_sort(own, own.begin() + std::ssize(nearest));
      for (const auto& each : nearest) {
        found.at(kind).add(samples.row(rows[i]), samples.row(each.second));
      }
    }
  }
  for (std::size_t k = 0; k < columns; ++k) {
    gains[k] = std::fmax(found[1].of(k) - found[0].of(k), 0);
  }
  return packed(gains);
}

void weigh_by_relevance(Dataset& rows, Preparation& preparation) {
  const auto gains = unpacked<std::vector<double>>(
      rows.on_sample(rows_for_relevance, SampleTask::relevance, packed(preparation.dimensions()),
                     relevance_on_sample));
  const std::vector<FeatureColumn> columns = feature_columns_of(preparation);
  std::vector<double> of_columns(columns.size());
  for (std::size_t i = 0, next = 0; i < columns.size(); ++i) {
    for (std::size_t k = columns[i].first; k < columns[i].last; ++k) {
      if (!preparation.features[k].is_constant) of_columns[i] += gains.at(next++);
    }
  }
  const double most = std::ranges::max(of_columns);
  for (std::size_t i = 0; most > 0 && i < columns.size(); ++i) {
    const double weight = std::lerp(least_relevance, 1.0, of_columns[i] / most);
    for (std::size_t k = columns[i].first; k < columns[i].last; ++k) {
      preparation.features[k].weight = std::round(100 * weight) / 100;
    }
  }
}

}  // namespace tessom
