#include "tessom/core/tally.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "tessom/core/parallel.h"

namespace tessom {
namespace {

// Adds a row to a unit's totals. Each case has its own loop, so that it vectorises.
inline void add_row(const Samples& samples, std::size_t row, double* sums) {
  const std::size_t columns = samples.columns();
  const double weight = samples.weight(row);
  const float* const values = samples.row(row).data();
  double* const weights = sums + columns;
  if (samples.has_missing()) {
    for (std::size_t k = 0; k < columns; ++k) {
      const bool known = !std::isnan(values[k]);
      sums[k] += weight * (known ? values[k] : 0.0F);
      weights[k] += weight * (known ? 1.0F : 0.0F);
    }
    return;
  }
  if (samples.has_weights()) {
    for (std::size_t k = 0; k < columns; ++k) sums[k] += weight * values[k];
  } else {
    for (std::size_t k = 0; k < columns; ++k) sums[k] += values[k];
  }
  weights[0] += weight;
}

// Rows without missing values or weights. Four from scattered places arrive in little more time
// than one.
void add_four_rows(const Samples& samples, std::span<const std::size_t> rows, double* sums) {
  const std::size_t columns = samples.columns();
  const float* const a = samples.row(rows[0]).data();
  const float* const b = samples.row(rows[1]).data();
  const float* const c = samples.row(rows[2]).data();
  const float* const d = samples.row(rows[3]).data();
  for (std::size_t k = 0; k < columns; ++k) {
    sums[k] += (double{a[k]} + b[k]) + (double{c[k]} + d[k]);
  }
  sums[columns] += 4;
}

// The rows are cut into stripes by the size of the job alone. Each has a tally of its own, so a
// stripe must be long enough to repay adding that up, and all of them must stay small.
std::size_t stripes_for(const Samples& samples, std::size_t units) {
  constexpr std::size_t most_numbers = 500'000;
  const std::size_t by_work =
      samples.rows() / std::max(8 * units, grain_for(4 * samples.columns()));
  const std::size_t by_memory = most_numbers / (units * (samples.columns() + 1));
  return std::bit_floor(std::clamp<std::size_t>(std::min(by_work, by_memory), 1, 32));
}

// For a small tally: each thread reads rows in their order.
void add_by_stripe(const Samples& samples, std::span<const Unit> winners, std::size_t stripes,
                   std::size_t threads, Matrix<double>& totals) {
  std::vector<Matrix<double>> parts(stripes);
  parallel_for(stripes, 1, threads, [&](std::size_t stripe, std::size_t /*last*/) {
    Matrix<double> part(totals.rows(), totals.columns());
    const Samples local = samples;
    const std::size_t last = local.rows() * (stripe + 1) / stripes;
    for (std::size_t row = local.rows() * stripe / stripes; row < last; ++row) {
      if (winners[row] != no_unit) add_row(local, row, &part(winners[row], 0));
    }
    parts[stripe] = std::move(part);
  });
  const std::span<double> sums = totals.values();
  parallel_for(sums.size(), grain_for(8 * stripes), threads,
               [&](std::size_t first, std::size_t last) {
                 std::ranges::fill(sums.subspan(first, last - first), 0.0);
                 for (const Matrix<double>& part : parts) {
                   for (std::size_t i = first; i < last; ++i) sums[i] += part.values()[i];
                 }
               });
}

// For a large one: each thread takes a few units, whose totals stay in the nearest cache.
void add_by_unit(const Samples& samples, std::span<const Unit> winners, std::size_t threads,
                 Matrix<double>& totals) {
  std::vector<std::size_t> starts(totals.rows() + 2);
  for (const Unit winner : winners) {
    if (winner != no_unit) ++starts[winner + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::size_t> rows(starts.back());
  for (std::size_t row = 0; row < winners.size(); ++row) {
    if (winners[row] != no_unit) rows[starts[winners[row] + 1]++] = row;
  }
  const bool plain = !samples.has_missing() && !samples.has_weights();
  const std::size_t grain = grain_for(samples.columns() * (1 + rows.size() / totals.rows()));
  parallel_for(totals.rows(), grain, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t unit = first; unit < last; ++unit) {
      std::ranges::fill(totals.row(unit), 0.0);
      std::span<const std::size_t> left =
          std::span(rows).first(starts[unit + 1]).subspan(starts[unit]);
      for (; plain && left.size() >= 4; left = left.subspan(4)) {
        add_four_rows(samples, left, &totals(unit, 0));
      }
      for (const std::size_t row : left) add_row(samples, row, &totals(unit, 0));
    }
  });
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  const std::span<double> mine = totals_.values();
  const std::span<const double> theirs = other.totals_.values();
  for (std::size_t i = 0; i < mine.size(); ++i) mine[i] += theirs[i];
  return *this;
}

void Tally::count(const Samples& samples, std::span<const Unit> winners, std::size_t threads) {
  const std::size_t stripes = stripes_for(samples, totals_.rows());
  if (stripes > 1) {
    add_by_stripe(samples, winners, stripes, threads, totals_);
  } else {
    add_by_unit(samples, winners, threads, totals_);
  }
}

}  // namespace tessom
