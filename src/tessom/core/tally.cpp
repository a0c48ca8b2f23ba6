#include "tessom/core/tally.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "tessom/core/parallel.h"
#include "tessom/core/prefetch.h"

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

// The terms of a tally: each row, for its winner.
struct WonRows {
  static constexpr std::size_t per_row = 1;
  Samples samples;
  std::span<const Unit> winners;

  Unit unit(std::size_t term) const { return winners[term]; }
  void add(std::size_t term, double* sums) const { add_row(samples, term, sums); }
  void add(std::span<const std::size_t> terms, double* sums) const {
    const bool plain = !samples.has_missing() && !samples.has_weights();
    for (; plain && terms.size() >= 4; terms = terms.subspan(4)) {
      add_four_rows(samples, terms, sums);
    }
    for (const std::size_t term : terms) add(term, sums);
  }
};

// Or each pull: the way from a prototype to the row.
struct PulledRows {
  static constexpr std::size_t per_row = std::tuple_size_v<RowPulls>;
  Samples samples;
  std::span<const RowPulls> pulls;
  const Prototypes& prototypes;

  const Pull& pull(std::size_t term) const { return pulls[term / per_row][term % per_row]; }
  Unit unit(std::size_t term) const { return pull(term).unit; }

  void add(std::size_t term, double* sums) const {
    const std::size_t columns = samples.columns();
    const double strength = samples.weight(term / per_row) * pull(term).strength;
    const float* const values = samples.row(term / per_row).data();
    const float* const from = prototypes.row(unit(term)).data();
    double* const weights = sums + columns;
    if (samples.has_missing()) {
      for (std::size_t k = 0; k < columns; ++k) {
        const float way = values[k] - from[k];
        const bool known = !std::isnan(way);
        sums[k] += strength * (known ? way : 0.0F);
        weights[k] += std::abs(strength) * (known ? 1.0F : 0.0F);
      }
      return;
    }
    for (std::size_t k = 0; k < columns; ++k) sums[k] += strength * (values[k] - from[k]);
    weights[0] += std::abs(strength);
  }

  void add(std::span<const std::size_t> terms, double* sums) const {
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (i + 1 < terms.size()) prefetch(samples.row(terms[i + 1] / per_row));
      add(terms[i], sums);
    }
  }
};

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
template <class Terms>
void add_by_stripe(const Terms& terms, std::size_t stripes, std::size_t threads,
                   Matrix<double>& totals) {
  std::vector<Matrix<double>> parts(stripes);
  parallel_for(stripes, 1, threads, [&](std::size_t stripe, std::size_t /*last*/) {
    Matrix<double> part(totals.rows(), totals.columns());
    const Terms local = terms;
    const std::size_t count = local.samples.rows() * Terms::per_row;
    const std::size_t last = count * (stripe + 1) / stripes;
    for (std::size_t term = count * stripe / stripes; term < last; ++term) {
      if (local.unit(term) != no_unit) local.add(term, &part(local.unit(term), 0));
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
template <class Terms>
void add_by_unit(const Terms& terms, std::size_t threads, Matrix<double>& totals) {
  const std::size_t count = terms.samples.rows() * Terms::per_row;
  std::vector<std::size_t> starts(totals.rows() + 2);
  for (std::size_t term = 0; term < count; ++term) {
    if (terms.unit(term) != no_unit) ++starts[terms.unit(term) + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::size_t> by_unit(starts.back());
  for (std::size_t term = 0; term < count; ++term) {
    if (terms.unit(term) != no_unit) by_unit[starts[terms.unit(term) + 1]++] = term;
  }
  const std::size_t grain =
      grain_for(terms.samples.columns() * (1 + by_unit.size() / totals.rows()));
  parallel_for(totals.rows(), grain, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t unit = first; unit < last; ++unit) {
      std::ranges::fill(totals.row(unit), 0.0);
      terms.add(std::span(by_unit).first(starts[unit + 1]).subspan(starts[unit]), &totals(unit, 0));
    }
  });
}

template <class Terms>
void add_up(const Terms& terms, std::size_t threads, Matrix<double>& totals) {
  const std::size_t stripes = stripes_for(terms.samples, totals.rows());
  if (stripes > 1) {
    add_by_stripe(terms, stripes, threads, totals);
  } else {
    add_by_unit(terms, threads, totals);
  }
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  const std::span<double> mine = totals_.values();
  const std::span<const double> theirs = other.totals_.values();
  for (std::size_t i = 0; i < mine.size(); ++i) mine[i] += theirs[i];
  return *this;
}

void Tally::count(const Samples& samples, std::span<const Unit> winners, std::size_t threads) {
  add_up(WonRows{samples, winners}, threads, totals_);
}

void Tally::count(const Samples& samples, std::span<const RowPulls> pulls,
                  const Prototypes& prototypes, std::size_t threads) {
  add_up(PulledRows{samples, pulls, prototypes}, threads, totals_);
}

}  // namespace tessom
