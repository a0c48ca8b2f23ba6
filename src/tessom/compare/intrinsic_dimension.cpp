// Close up, noise makes the rows seem to fill more dimensions than they do, and from afar so do
// their bends. So the dimension is taken at several scales, and the least is kept.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "tessom/compare/steps.h"
#include "tessom/core/parallel.h"
#include "tessom/core/sparse_statistics.h"
#include "tessom/measure/mapped.h"

namespace tessom {
namespace {

constexpr std::size_t rows_for_dimension = 2000;
constexpr std::size_t centres_for_dimension = 500;

// Neighbours that grow in number more slowly than this lie across a gap between groups.
constexpr double least_growth = 0.75;

Matrix<float> distinct_sampled_rows(const Samples& samples, std::uint64_t seed) {
  const auto before = [&](std::size_t a, std::size_t b) {
    // A missing value sorts after every number.
    return std::ranges::lexicographical_compare(
        samples.row(a), samples.row(b),
        [](float x, float y) { return x < y || (std::isnan(y) && !std::isnan(x)); });
  };
  const std::vector<std::size_t> drawn =
      sample_of(spread_rows(samples, samples.rows()), rows_for_dimension, seed);
  const std::set<std::size_t, decltype(before)> distinct(drawn.begin(), drawn.end(), before);
  Matrix<float> rows(distinct.size(), samples.columns());
  auto next = rows.values().begin();
  for (const std::size_t row : distinct) next = std::ranges::copy(samples.row(row), next).out;
  return rows;
}

// Numbers of neighbours: 10, 20, and so on up to a twelfth of the rows.
std::vector<std::size_t> scales_for(std::size_t rows) {
  std::vector<std::size_t> scales = {std::min<std::size_t>(10, rows - 1)};
  for (std::size_t next = 20; next < rows && next <= std::max<std::size_t>(20, rows / 12);) {
    scales.push_back(next);
    next *= 2;
  }
  return scales;
}

using RankedRows = std::vector<std::pair<double, std::size_t>>;  // Distances and rows.

RankedRows nearest_rows(std::span<const double> distances, std::size_t most) {
  RankedRows rows;
  for (std::size_t row = 0; row < distances.size(); ++row) {
    if (distances[row] > 0) rows.emplace_back(distances[row], row);
  }
  if (rows.size() > most) {
    std::ranges::nth_element(rows, rows.begin() + static_cast<std::ptrdiff_t>(most));
    rows.resize(most);
  }
  std::ranges::sort(rows);
  return rows;
}

// Of the angle at `centre`, over the columns that all three have.
double squared_cosine(std::span<const float> centre, std::span<const float> a,
                      std::span<const float> b) {
  double product = 0;
  double a_square = 0;
  double b_square = 0;
  for (std::size_t k = 0; k < centre.size(); ++k) {
    const double to_a = double{a[k]} - centre[k];
    const double to_b = double{b[k]} - centre[k];
    if (std::isnan(to_a + to_b)) continue;
    product += to_a * to_b;
    a_square += to_a * to_a;
    b_square += to_b * to_b;
  }
  return product * product / (a_square * b_square);
}

// The next two look at the farther half of a row's nearest neighbours, which noise disturbs less.
// In d dimensions the mean of each is 1/d.

// How much farther the last is than the first (Levina and Bickel 2004).
double inverse_by_growth(const RankedRows& near, std::size_t scale) {
  double expected = 0;
  for (std::size_t rank = scale / 2; rank < scale; ++rank) {
    expected += 1 / static_cast<double>(rank);
  }
  return std::log(near[scale - 1].first / near[scale / 2 - 1].first) / expected;
}

// How alike their directions are.
double inverse_by_angles(const Matrix<float>& rows, std::size_t centre, const RankedRows& near,
                         std::size_t scale) {
  const auto half = std::span(near).first(scale).subspan(scale / 2);
  std::vector<double> squares;
  for (std::size_t i = 0; i < half.size(); ++i) {
    const std::size_t other = (i + divide_up(half.size(), 3)) % half.size();
    squares.push_back(
        squared_cosine(rows.row(centre), rows.row(half[i].second), rows.row(half[other].second)));
  }
  return mean_of_folds(squares);
}

}  // namespace

double intrinsic_dimension(const Samples& samples, std::uint64_t seed, std::size_t threads) {
  const Matrix<float> rows = distinct_sampled_rows(samples, seed);
  if (rows.rows() < 4) return missing_value;
  std::vector<std::size_t> centres(rows.rows());
  std::iota(centres.begin(), centres.end(), 0);
  centres = sample_of(std::move(centres), centres_for_dimension, seed);

  const std::vector<std::size_t> scales = scales_for(rows.rows());
  std::vector by_growth(scales.size(), std::vector(centres.size(), missing_value));
  std::vector by_angles = by_growth;
  const PairDistances pairs({}, rows);
  parallel_for(centres.size(), 64, threads, [&](std::size_t first, std::size_t last) {
    const Matrix<double> distances = pairs.from(std::span(centres).first(last).subspan(first));
    for (std::size_t i = first; i < last; ++i) {
      const RankedRows near = nearest_rows(distances.row(i - first), scales.back());
      for (std::size_t s = 0; s < scales.size() && scales[s] <= near.size(); ++s) {
        by_growth[s][i] = inverse_by_growth(near, scales[s]);
        by_angles[s][i] = inverse_by_angles(rows, centres[i], near, scales[s]);
      }
    }
  });

  double least = missing_value;
  for (std::size_t s = 0; s < scales.size(); ++s) {
    const double growth = 1 / mean_of_folds(by_growth[s]);
    if (!std::isfinite(growth) || growth < least_growth) continue;
    // The growth errs low at the edge of a group, and the angles do not. They tell only few
    // dimensions apart.
    const double angles = std::min(1 / mean_of_folds(by_angles[s]), 3.0);
    least = std::fmin(least, std::fmax(growth, angles));
  }
  return least;
}

double intrinsic_dimension(const Prepared& rows, std::uint64_t seed, std::size_t threads) {
  if (!rows.sparse) return intrinsic_dimension(rows.samples(), seed, threads);
  constexpr std::size_t components = 32;
  const Matrix<float> points = principal_components(
      rows_at(*rows.sparse, sample_of(rows.counted_rows(), rows_for_dimension, seed)), components);
  return intrinsic_dimension(Samples(points), seed, threads);
}

}  // namespace tessom
