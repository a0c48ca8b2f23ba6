#include "tessom/search/sparse_kernels.h"

#include <algorithm>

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

// In double, since |w|² - 2x·w cancels the leading digits. Returns the least of the scores.
HWY_INLINE double score_row(const PrototypeStrip& strip, const SparseRow& row, double* scores) {
  const float* const values = strip.values.values().data();
  hn::Vec<DoubleTag> dots[vectors_in_strip];
  TESSOM_UNROLL for (auto& dot : dots) dot = hn::Zero(doubles);
  for (const auto [column, value] : row.nonzeros()) {
    const auto x = hn::Set(doubles, value);
    const float* const w = values + std::size_t{column} * PrototypeStrip::width;
    TESSOM_UNROLL for (std::size_t v = 0; v < vectors_in_strip; ++v) {
      dots[v] = hn::MulAdd(x, widened(w + v * double_lanes), dots[v]);
    }
  }
  auto least = hn::Set(doubles, HUGE_VAL);
  TESSOM_UNROLL for (std::size_t v = 0; v < vectors_in_strip; ++v) {
    const std::size_t at = v * double_lanes;
    const auto score =
        hn::MulAdd(hn::Mul(dots[v], hn::Set(doubles, row.scale)),
                   hn::LoadU(doubles, &strip.factors[at]), hn::LoadU(doubles, &strip.offsets[at]));
    hn::StoreU(score, doubles, scores + at);
    least = hn::Min(least, score);
  }
  return hn::GetLane(hn::MinOfLanes(doubles, least));
}

}  // namespace

void keep_least_scores(const PrototypeStrip& strip, const SparseRows& rows, std::size_t first,
                       std::span<LeastScores> least) {
  double scores[PrototypeStrip::width];
  for (std::size_t i = 0; i < least.size(); ++i) {
    const SparseRow& row = rows.row(first + i);
    if (row.is_left_out() || score_row(strip, row, scores) >= least[i].scores[1]) continue;
    auto [best, second] = least[i].scores;
    auto [winner, runner_up] = least[i].units;
    for (Unit unit = strip.first_unit; const double score : scores) {
      runner_up = score < second ? unit : runner_up;
      runner_up = score < best ? winner : runner_up;
      winner = score < best ? unit : winner;
      second = std::min(second, std::max(best, score));
      best = std::min(best, score);
      ++unit;
    }
    least[i] = {{best, second}, {winner, runner_up}};
  }
}

void find_scores(const PrototypeStrip& strip, const SparseRow& row, double* scores) {
  score_row(strip, row, scores);
}

double sum_of_squares(std::span<const float> values) {
  constexpr std::size_t step = 4 * double_lanes;
  hn::Vec<DoubleTag> sums[4];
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
                       std::span<LeastScores> least) {
  HWY_DYNAMIC_DISPATCH(keep_least_scores)(strip, rows, first, least);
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
