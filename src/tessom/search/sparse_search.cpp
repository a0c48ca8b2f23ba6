#include "tessom/search/sparse_search.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/core/progress.h"
#include "tessom/search/sparse_kernels.h"

namespace tessom {
namespace {

constexpr std::size_t sparse_run_rows = 1024;

// Four units at a time, which the compiler turns in registers. Lanes past the last unit repeat it.
void fill_strip(const Prototypes& prototypes, std::size_t first, std::size_t last,
                PrototypeStrip& strip) {
  constexpr std::size_t tile = 128;
  for (; first < last; first += tile) {
    const std::size_t count = std::min(tile, last - first);
    for (std::size_t lane = 0; lane < PrototypeStrip::width; lane += 4) {
      std::array<const float*, 4> from = {};
      for (std::size_t i = 0; i < 4; ++i) {
        from[i] =
            &prototypes.row(std::min(strip.first_unit + lane + i, prototypes.rows() - 1))[first];
      }
      float* to = &strip.values(first, lane);
      for (std::size_t k = 0; k < count; ++k, to += PrototypeStrip::width) {
        std::ranges::copy(std::array{from[0][k], from[1][k], from[2][k], from[3][k]}, to);
      }
    }
  }
}

}  // namespace

void require_sparse_metric(Metric metric) {
  if (metric == Metric::euclidean || metric == Metric::cosine) return;
  fail("sparse rows take ⟦metric=euclidean⟧ or ⟦metric=cosine⟧, and not {}", name_of(metric));
}

SparseSearch::SparseSearch(const Prototypes& prototypes, const Search& search)
    : prototypes_(&prototypes),
      threads_(search.threads),
      is_angle_(facts_of(search.metric.metric).is_angle),
      offsets_(prototypes.rows()),
      factors_(prototypes.rows(), -2) {
  require_sparse_metric(search.metric.metric);
  parallel_for(offsets_.size(), grain_for(prototypes.columns()), threads_,
               [&](auto first, auto last) {
                 for (std::size_t unit = first; unit < last; ++unit) {
                   const double square = sum_of_squares(prototypes.row(unit));
                   if (is_angle_) {
                     factors_[unit] = square > 0 ? -1 / std::sqrt(square) : 0;
                   } else {
                     offsets_[unit] = square;
                   }
                 }
               });
}

// One strip at a time stays in the cache, and no second copy of the prototypes is needed.
void SparseSearch::for_each_strip(const std::function<void(const PrototypeStrip&)>& visit) const {
  const PoolScope helpers;
  const std::size_t height = prototypes_->columns();
  PrototypeStrip strip = {Matrix<float>::unfilled(height, PrototypeStrip::width)};
  for (; strip.first_unit < offsets_.size(); strip.first_unit += PrototypeStrip::width) {
    Interruption::check();
    for (std::size_t lane = 0; lane < PrototypeStrip::width; ++lane) {
      const std::size_t unit = strip.first_unit + lane;
      strip.offsets[lane] = unit < offsets_.size() ? offsets_[unit] : HUGE_VAL;
      strip.factors[lane] = unit < offsets_.size() ? factors_[unit] : 0;
    }
    parallel_for(height, 4096, threads_, [&](std::size_t first, std::size_t last) {
      fill_strip(*prototypes_, first, last, strip);
    });
    visit(strip);
  }
}

double SparseSearch::distance_at(double score, double row_square) const {
  if (!is_angle_) return std::sqrt(std::max(row_square + score, 0.0));
  return row_square > 0 ? std::clamp(1 + score / std::sqrt(row_square), 0.0, 2.0) : 1;
}

Placement SparseSearch::place(const SparseRows& rows, bool with_runners_up) const {
  std::vector<LeastScores> least(rows.rows());
  for_each_strip([&](const PrototypeStrip& strip) {
    parallel_for(least.size(), sparse_run_rows, threads_, [&](std::size_t first, std::size_t last) {
      keep_least_scores(strip, rows, first, with_runners_up,
                        std::span(least).first(last).subspan(first));
    });
  });
  Placement placement = {std::vector<Unit>(least.size()),
                         std::vector<Unit>(with_runners_up ? least.size() : 0),
                         std::vector<double>(least.size(), missing_value),
                         {},
                         {}};
  parallel_for(least.size(), sparse_run_rows, threads_, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      placement.winners[row] = least[row].units[0];
      if (with_runners_up) placement.runners_up[row] = least[row].units[1];
      if (placement.winners[row] == no_unit) continue;
      placement.distances[row] = distance_at(least[row].scores[0], rows.row(row).squared_length());
    }
  });
  return placement;
}

Matrix<double> SparseSearch::distances(const SparseRows& rows) const {
  auto all = Matrix<double>::unfilled(rows.rows(), offsets_.size());
  for_each_strip([&](const PrototypeStrip& strip) {
    const std::size_t units = std::min(PrototypeStrip::width, all.columns() - strip.first_unit);
    parallel_for(all.rows(), sparse_run_rows, threads_, [&](std::size_t first, std::size_t last) {
      std::array<double, PrototypeStrip::width> scores = {};
      for (std::size_t row = first; row < last; ++row) {
        find_scores(strip, rows.row(row), scores.data());
        const double square = rows.row(row).squared_length();
        for (std::size_t lane = 0; lane < units; ++lane) {
          all(row, strip.first_unit + lane) =
              rows.row(row).is_left_out() ? missing_value : distance_at(scores[lane], square);
        }
      }
    });
  });
  return all;
}

std::vector<double> SparseSearch::distances(const SparseRows& rows, std::size_t first,
                                            UnitLists units) const {
  std::vector<std::size_t> starts = {0};
  for (const std::span<const Unit> list : units) starts.push_back(starts.back() + list.size());
  std::vector<double> all(starts.back());
  parallel_for(units.size(), 256, threads_, [&](std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) {
      std::ranges::transform(units[i], all.data() + starts[i],
                             [&](Unit unit) { return distance(rows.row(first + i), unit); });
    }
  });
  return all;
}

double SparseSearch::distance(const SparseRow& row, Unit unit) const {
  if (row.is_left_out()) return missing_value;
  const double score = offsets_[unit] + factors_[unit] * row.dot(prototypes_->row(unit));
  return distance_at(score, row.squared_length());
}

// All the pairs go through a few columns while those are in the cache.
std::vector<double> SparseSearch::between(std::span<const std::array<Unit, 2>> pairs) const {
  constexpr std::size_t cached_columns = 256;
  const std::size_t columns = prototypes_->columns();
  std::vector<float> factors(factors_.size(), 1);
  if (is_angle_) std::ranges::copy(factors_, factors.begin());
  const std::size_t run = divide_up(columns, 8 * cached_columns) * cached_columns;
  Matrix<double> parts(divide_up(columns, run), pairs.size());
  parallel_for(columns, run, threads_, [&](std::size_t first, std::size_t last) {
    for (std::size_t k = first; k < last; k += cached_columns) {
      add_pair_squares(*prototypes_, factors, pairs, k, std::min(k + cached_columns, last),
                       parts.row(first / run));
    }
  });
  std::vector<double> lengths(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    double square = 0;
    for (std::size_t part = 0; part < parts.rows(); ++part) square += parts(part, i);
    const bool has_zero = factors[pairs[i][0]] == 0 || factors[pairs[i][1]] == 0;
    lengths[i] = has_zero ? 1 : (is_angle_ ? square / 2 : std::sqrt(square));
  }
  return lengths;
}

void SparseSearch::measure_races(const SparseRows& rows, std::size_t first,
                                 std::span<const Unit> fields, std::span<RivalRace> races) const {
  const auto field_start = [&](std::size_t i) { return i > 0 ? races[i - 1].field_end : 0; };
  // Rows with the same runner-up meet the same few prototypes, which then stay in the cache.
  std::vector<std::pair<Unit, std::size_t>> order;
  for (std::size_t i = 0; i < races.size(); ++i) {
    if (field_start(i) < races[i].field_end) order.emplace_back(races[i].runner_up, i);
  }
  std::ranges::sort(order);
  std::vector<std::array<Unit, 2>> rivals(order.size());
  parallel_for(order.size(), sparse_run_rows, threads_, [&](std::size_t from, std::size_t to) {
    for (std::size_t at = from; at < to; ++at) {
      const std::size_t i = order[at].second;
      RivalRace& race = races[i];
      race.to_runner_up = distance(rows.row(first + i), race.runner_up);
      for (const Unit unit : fields.first(race.field_end).subspan(field_start(i))) {
        const double found = distance(rows.row(first + i), unit);
        if (found < race.to_rival) std::tie(race.rival, race.to_rival) = std::pair(unit, found);
      }
      rivals[at] = {std::min(race.rival, race.runner_up), std::max(race.rival, race.runner_up)};
    }
  });
  // Prototypes are dense, so each pair of them is measured only once.
  std::vector<std::array<Unit, 2>> pairs = rivals;
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  const std::vector<double> lengths = between(pairs);
  for (std::size_t at = 0; at < order.size(); ++at) {
    const auto pair = std::ranges::lower_bound(pairs, rivals[at]);
    races[order[at].second].apart = lengths[static_cast<std::size_t>(pair - pairs.begin())];
  }
}

}  // namespace tessom
