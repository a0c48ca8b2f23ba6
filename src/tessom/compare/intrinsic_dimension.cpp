#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "tessom/compare/steps.h"
#include "tessom/core/parallel.h"
#include "tessom/measure/mapped.h"

namespace tessom {
namespace {

constexpr std::size_t rows_for_dimension = 2000;
constexpr std::size_t neighbours_for_dimension = 20;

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

// The mean of ln(the farthest neighbour's distance / each nearer one's).
double inverse_dimension_at(std::vector<double> distances) {
  std::erase_if(distances, [](double apart) { return !(apart > 0); });
  if (distances.size() < 3) return missing_value;
  std::vector<double> nearest(std::min(neighbours_for_dimension, distances.size()));
  std::ranges::partial_sort_copy(distances, nearest);
  double sum = 0;
  for (const double apart : nearest) sum += std::log(nearest.back() / apart);
  return sum / static_cast<double>(nearest.size() - 1);
}

}  // namespace

double intrinsic_dimension(const Samples& samples, std::uint64_t seed, std::size_t threads) {
  const Matrix<float> rows = distinct_sampled_rows(samples, seed);
  const PairDistances pairs({}, rows);
  std::vector<double> inverses(rows.rows());
  parallel_for(rows.rows(), 64, threads, [&](std::size_t first, std::size_t last) {
    std::vector<std::size_t> some(last - first);
    std::iota(some.begin(), some.end(), first);
    const Matrix<double> distances = pairs.from(some);
    for (const std::size_t row : some) {
      const std::span<const double> own = distances.row(row - first);
      inverses[row] = inverse_dimension_at({own.begin(), own.end()});
    }
  });
  std::erase_if(inverses, [](double inverse) { return std::isnan(inverse); });
  const double sum = std::accumulate(inverses.begin(), inverses.end(), 0.0);
  return sum > 0 ? static_cast<double>(inverses.size()) / sum : missing_value;
}

}  // namespace tessom
