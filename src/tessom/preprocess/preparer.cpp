#include "tessom/preprocess/preparer.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/preprocess/dissimilarity_rows.h"
#include "tessom/preprocess/sparse_preparation.h"

namespace tessom {

Preparer::Preparer(const Table& table, const Preparation& preparation)
    : table_(table), preparation_(preparation), measures_(table, preparation) {
  const std::size_t width = preparation.features.size();
  const std::vector<double> zeros(width);
  scales_ = {zeros, zeros, zeros, zeros};
  varying_.reserve(width);
  for (std::size_t k = 0; k < width; ++k) {
    const Feature& feature = preparation.features[k];
    const double factor = feature.weight / feature.divisor;
    // A value that may be too large is looked at again, as is every change in a constant.
    const bool is_linear = !feature.is_constant && std::isfinite(factor);
    const double reach = is_linear ? largest_sample_value / 2 / factor : 0;
    scales_.centres[k] = feature.centre;
    scales_.factors[k] = is_linear ? factor : 0;
    scales_.lows[k] = std::max(feature.centre - reach, feature.low_limit.value_or(-HUGE_VAL));
    scales_.highs[k] = std::min(feature.centre + reach, feature.high_limit.value_or(HUGE_VAL));
    has_limits_ |= feature.low_limit || feature.high_limit || feature.is_constant;
    if (!feature.is_constant) varying_.push_back(k);
  }
}

Prepared Preparer::all(std::size_t threads) const {
  require_memory(4.0 * static_cast<double>(table_.rows) * static_cast<double>(varying_.size()),
                 fmt::format("a table of {} rows and {} features", table_.rows, varying_.size()));
  std::vector<double> weights = row_weights(table_, preparation_);
  Prepared rows = run(0, table_.rows, threads);
  rows.weights = std::move(weights);
  rows.notes = notes();
  return rows;
}

Prepared Preparer::run(std::size_t first, std::size_t last, std::size_t threads) const {
  Prepared rows = {Matrix<float>::unfilled(last - first, varying_.size()), {}, {}};
  if (has_limits_) rows.excess.resize(last - first);
  const std::size_t step = measures_.block_rows();
  // Threads that write to the same page wait for each other while the system clears it.
  const std::size_t blocks = std::clamp<std::size_t>((last - first) / (16 * step), 1, 128);
  std::atomic<bool> has_missing = false;
  parallel_for(last - first, blocks * step, threads, [&](std::size_t at, std::size_t end) {
    for (; at < end; at += step) {
      if (prepare_block(first + at, std::min(step, end - at), at, rows)) has_missing = true;
    }
  });
  if (!has_missing && !varying_.empty()) rows.is_known_whole = true;
  return rows;
}

bool Preparer::prepare_block(std::size_t first, std::size_t count, std::size_t at,
                             Prepared& rows) const {
  const Matrix<double> block = measures_.block(first, count);
  const bool has_constants = varying_.size() < block.columns();
  auto with_constants = Matrix<float>::unfilled(has_constants ? count : 0, block.columns());
  float* const scaled = has_constants ? with_constants.values().data() : rows.values.row(at).data();
  std::vector<std::size_t> beyond;
  bool has_missing = scale_block(block, scales_, scaled, beyond);
  hold_to_limits(block, first, std::move(beyond), scaled,
                 has_limits_ ? std::span(rows.excess).subspan(at, count) : std::span<float>());
  for (std::size_t i = 0; has_constants && i < count; ++i) {
    std::ranges::transform(varying_, rows.values.row(at + i).begin(),
                           [&](std::size_t k) { return with_constants(i, k); });
  }
  for (std::size_t i = 0; preparation_.for_cosine && i < count; ++i) {
    const std::span<float> values = rows.values.row(at + i);
    if (std::ranges::any_of(values, [](float x) { return std::abs(x) > 0; })) continue;
    std::ranges::fill(values, static_cast<float>(missing_value));
    has_missing = true;
  }
  return has_missing;
}

// A row's excess is the length of what the limits cut off, and of its changes in constant features.
void Preparer::hold_to_limits(const Matrix<double>& block, std::size_t first,
                              std::vector<std::size_t> beyond, float* scaled,
                              std::span<float> excess) const {
  std::ranges::sort(beyond);
  for (const std::size_t at : beyond) {
    const std::size_t i = at / block.columns();
    const std::size_t k = at % block.columns();
    const Feature& feature = preparation_.features[k];
    if (has_limits_) {
      const double length = std::hypot(double{excess[i]}, feature.excess(block(i, k)));
      excess[i] = static_cast<float>(std::min<double>(length, std::numeric_limits<float>::max()));
    }
    if (feature.is_constant) continue;
    const double value = feature.prepared(feature.within_limits(block(i, k)));
    if (std::abs(value) > largest_sample_value) {
      fail("{}: once scaled the value is {:g}, beyond the limit of {:g}; see ⟦scale⟧ and ⟦log⟧",
           measures_.place(first + i, k), value, largest_sample_value);
    }
    scaled[at] = static_cast<float>(value);
  }
}

Prepared prepare(const Table& table, const Preparation& preparation, std::size_t threads) {
  if (stays_sparse(table, preparation)) return prepare_sparse(table, preparation, threads);
  if (preparation.is_relational()) return prepare_dissimilarities(table, preparation, threads);
  return Preparer(table, preparation).all(threads);
}

}  // namespace tessom
