#include "tessom/search/sparse_kernels.h"

#include <algorithm>
#include <bit>

#include "tessom/core/prefetch.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/sparse_kernels.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

constexpr std::size_t vectors_in_strip = PrototypeStrip::width / double_lanes;

HWY_INLINE hn::Vec<DoubleTag> widened(const float* values) {
  return hn::PromoteTo(doubles, hn::LoadU(hn::Rebind<float, DoubleTag>(), values));
}

using StripScores = Sized<DoubleTag>[vectors_in_strip];

// In double, since |w|² - 2x·w cancels the leading digits. It fetches what the `next` row needs.
HWY_INLINE void score_row(const PrototypeStrip& strip, const SparseRow& row, const SparseRow& next,
                          StripScores& scores) {
  const auto of_column = [values = strip.values.values().data()](const Nonzero& each) {
    return values + std::size_t{each.column} * PrototypeStrip::width;
  };
  const SparseRow& ahead = next.size > 0 ? next : row;
  TESSOM_UNROLL for (auto& score : scores) score = hn::Zero(doubles);
  for (std::uint32_t i = 0; i < row.size; ++i) {
    const float* const later = of_column(ahead.first[std::min(i, ahead.size - 1)]);
    hwy::Prefetch(later);
    hwy::Prefetch(later + PrototypeStrip::width / 2);
    const auto x = hn::Set(doubles, row.first[i].value);
    const float* const w = of_column(row.first[i]);
    TESSOM_UNROLL for (std::size_t v = 0; v < vectors_in_strip; ++v) {
      scores[v] = hn::MulAdd(x, widened(w + v * double_lanes), scores[v]);
    }
  }
  TESSOM_UNROLL for (std::size_t v = 0; v < vectors_in_strip; ++v) {
    scores[v] = hn::MulAdd(hn::Mul(scores[v], hn::Set(doubles, row.scale)),
                           hn::LoadU(doubles, &strip.factors[v * double_lanes]),
                           hn::LoadU(doubles, &strip.offsets[v * double_lanes]));
  }
}

HWY_INLINE double least_of(const StripScores& scores) {
  auto least = scores[0];
  TESSOM_UNROLL for (const auto& score : scores) least = hn::Min(least, score);
  return hn::GetLane(hn::MinOfLanes(doubles, least));
}

// The first lane that has this score, which it then loses.
HWY_INLINE Unit take_lane(StripScores& scores, double score) {
  std::uint32_t bits = 0;
  TESSOM_UNROLL for (std::size_t v = 0; v < vectors_in_strip; ++v) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(doubles, hn::Eq(scores[v], hn::Set(doubles, score)), bytes);
    bits |= std::uint32_t{bytes[0]} << (v * double_lanes);
  }
  const int lane = std::countr_zero(bits);
  TESSOM_UNROLL for (std::size_t v = 0; v < vectors_in_strip; ++v) {
    const auto places = hn::Iota(doubles, static_cast<double>(v * double_lanes));
    scores[v] = hn::IfThenElse(hn::Eq(places, hn::Set(doubles, lane)), hn::Set(doubles, HUGE_VAL),
                               scores[v]);
  }
  return static_cast<Unit>(lane);
}

}  // namespace

void keep_least_scores(const PrototypeStrip& strip, const SparseRows& rows, std::size_t first,
                       bool with_second, std::span<LeastScores> least) {
  for (std::size_t i = 0; i < least.size(); ++i) {
    const SparseRow& row = rows.row(first + i);
    if (row.is_left_out()) continue;
    StripScores scores;
    score_row(strip, row, rows.row(std::min(first + i + 1, rows.rows() - 1)), scores);
    auto& [kept, units] = least[i];
    double score = least_of(scores);
    if (score < kept[0]) {
      kept = {score, kept[0]};
      units = {strip.first_unit + take_lane(scores, score), units[0]};
      if (with_second) score = least_of(scores);
    }
    if (with_second && score < kept[1]) {
      kept[1] = score;
      units[1] = strip.first_unit + take_lane(scores, score);
    }
  }
}

void find_scores(const PrototypeStrip& strip, const SparseRow& row, double* scores) {
  StripScores found;
  score_row(strip, row, row, found);
  TESSOM_UNROLL for (std::size_t v = 0; v < vectors_in_strip; ++v) {
    hn::StoreU(found[v], doubles, scores + v * double_lanes);
  }
}

double sum_of_squares(std::span<const float> values) {
  constexpr std::size_t step = 4 * double_lanes;
  Sized<DoubleTag> sums[4];
  TESSOM_UNROLL for (auto& sum : sums) sum = hn::Zero(doubles);
  std::size_t k = 0;
  for (; k + step <= values.size(); k += step) {
    TESSOM_UNROLL for (std::size_t v = 0; v < 4; ++v) {
      const auto w = widened(&values[k + v * double_lanes]);
      sums[v] = hn::MulAdd(w, w, sums[v]);
    }
  }
  const auto all = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
  double sum = hn::GetLane(hn::SumOfLanes(doubles, all));
  for (; k < values.size(); ++k) sum += double{values[k]} * values[k];
  return sum;
}

void add_pair_squares(const Prototypes& prototypes, std::span<const float> factors,
                      std::span<const std::array<Unit, 2>> pairs, std::size_t first,
                      std::size_t last, std::span<double> squares) {
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const float* const a = prototypes.row(pairs[i][0]).data();
    const float* const b = prototypes.row(pairs[i][1]).data();
    const float of_a = factors[pairs[i][0]];
    const float of_b = factors[pairs[i][1]];
    Floats sums[4];
    TESSOM_UNROLL for (Floats& sum : sums) sum = hn::Zero(floats);
    std::size_t k = first;
    for (; k + 4 * lanes <= last; k += 4 * lanes) {
      TESSOM_UNROLL for (std::size_t v = 0; v < 4; ++v) {
        const Floats x = hn::Mul(hn::Set(floats, of_a), hn::LoadU(floats, a + k + v * lanes));
        const Floats y = hn::LoadU(floats, b + k + v * lanes);
        sums[v] = add_square(sums[v], hn::NegMulAdd(hn::Set(floats, of_b), y, x));
      }
    }
    double sum = sum_of(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
    for (; k < last; ++k) {
      const double difference = double{of_a} * a[k] - double{of_b} * b[k];
      sum += difference * difference;
    }
    squares[i] += sum;
  }
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(keep_least_scores);
HWY_EXPORT(find_scores);
HWY_EXPORT(sum_of_squares);
HWY_EXPORT(add_pair_squares);

void keep_least_scores(const PrototypeStrip& strip, const SparseRows& rows, std::size_t first,
                       bool with_second, std::span<LeastScores> least) {
  HWY_DYNAMIC_DISPATCH(keep_least_scores)(strip, rows, first, with_second, least);
}

void find_scores(const PrototypeStrip& strip, const SparseRow& row, double* scores) {
  HWY_DYNAMIC_DISPATCH(find_scores)(strip, row, scores);
}

double sum_of_squares(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(sum_of_squares)(values);
}

void add_pair_squares(const Prototypes& prototypes, std::span<const float> factors,
                      std::span<const std::array<Unit, 2>> pairs, std::size_t first,
                      std::size_t last, std::span<double> squares) {
  HWY_DYNAMIC_DISPATCH(add_pair_squares)(prototypes, factors, pairs, first, last, squares);
}

}  // namespace tessom
#endif
