// A block of rows turned on its side, so that each lane of a vector holds one row.
#if defined(TESSOM_SEARCH_ROW_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_ROW_BLOCK_INL_H
#undef TESSOM_SEARCH_ROW_BLOCK_INL_H
#else
#define TESSOM_SEARCH_ROW_BLOCK_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <new>

#include "tessom/search/block_search.h"
#include "tessom/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

// AVX-512 and 64-bit Arm have 32 vector registers, and the others 16.
inline constexpr std::size_t block_vectors = lanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;
inline constexpr std::size_t block_rows = block_vectors * lanes;
static_assert(most_block_rows % block_rows == 0);

template <std::size_t height>
class RowsInLanes {
 public:
  explicit RowsInLanes(std::size_t columns)
      : columns_(columns), numbers_(hwy::AllocateAligned<float>(columns * height)) {
    if (!numbers_) throw std::bad_alloc();
  }

  std::size_t columns() const { return columns_; }
  float* column(std::size_t k) { return numbers_.get() + k * height; }
  HWY_INLINE Floats load(std::size_t k, std::size_t vector) const {
    return hn::Load(floats, numbers_.get() + k * height + vector * lanes);
  }

  // Of the rows in one vector.
  Floats squared_lengths(std::size_t vector) const {
    Floats square = hn::Zero(floats);
    for (std::size_t k = 0; k < columns_; ++k) square = add_square(square, load(k, vector));
    return square;
  }
  // Returns 0 in the lanes that have a row of zeros.
  Floats make_unit_length(std::size_t vector) {
    Floats square = squared_lengths(vector);
    // A power of two changes no digit, and keeps the square of a tiny row from underflowing.
    for (int turn = 0; turn < 2; ++turn) {
      const auto is_tiny = hn::Lt(square, hn::Set(floats, 1e-20F));
      if (hn::AllFalse(floats, is_tiny)) break;
      scale(vector, hn::IfThenElse(is_tiny, hn::Set(floats, 0x1p50F), hn::Set(floats, 1)));
      square = squared_lengths(vector);
    }
    scale(vector, inverse_length(square));
    return inverse_length(square);
  }
  void scale(std::size_t vector, Floats factors) {
    for (std::size_t k = 0; k < columns_; ++k) {
      hn::Store(hn::Mul(load(k, vector), factors), floats, column(k) + vector * lanes);
    }
  }

  // Lanes beyond the last row repeat it.
  void fill(const float* values, std::span<const std::size_t> rows) {
    const float* sources[height];
    for (std::size_t lane = 0; lane < height; ++lane) {
      sources[lane] = values + rows[std::min(lane, rows.size() - 1)] * columns_;
    }
#if HWY_TARGET != HWY_SCALAR
    if (columns_ >= 4) {
      for (std::size_t k = 0; k < columns_; k += 4) turn_four(sources, std::min(k, columns_ - 4));
      return;
    }
#endif
    for (std::size_t k = 0; k < columns_; ++k) {
      float* const to = column(k);
      TESSOM_UNROLL for (std::size_t lane = 0; lane < height; ++lane) to[lane] = sources[lane][k];
    }
  }

 private:
#if HWY_TARGET != HWY_SCALAR
  // Fills four columns, a square of four rows at a time.
  HWY_INLINE void turn_four(const float* const* sources, std::size_t k) {
    const hn::Full128<float> four;
    float* const to = column(k);
    for (std::size_t lane = 0; lane < height; lane += 4) {
      const auto a = hn::LoadU(four, sources[lane] + k);
      const auto b = hn::LoadU(four, sources[lane + 1] + k);
      const auto c = hn::LoadU(four, sources[lane + 2] + k);
      const auto d = hn::LoadU(four, sources[lane + 3] + k);
      const auto early_ac = hn::InterleaveLower(four, a, c);
      const auto early_bd = hn::InterleaveLower(four, b, d);
      const auto late_ac = hn::InterleaveUpper(four, a, c);
      const auto late_bd = hn::InterleaveUpper(four, b, d);
      hn::Store(hn::InterleaveLower(four, early_ac, early_bd), four, to + lane);
      hn::Store(hn::InterleaveUpper(four, early_ac, early_bd), four, to + height + lane);
      hn::Store(hn::InterleaveLower(four, late_ac, late_bd), four, to + 2 * height + lane);
      hn::Store(hn::InterleaveUpper(four, late_ac, late_bd), four, to + 3 * height + lane);
    }
  }
#endif

  std::size_t columns_;
  hwy::AlignedFreeUniquePtr<float[]> numbers_;
};

using RowBlock = RowsInLanes<block_rows>;

inline std::span<const std::size_t> block_at(const RowList& rows, std::size_t first,
                                             std::size_t height = block_rows) {
  first = std::min(first, rows.size());
  return std::span(rows).subspan(first, std::min(height, rows.size() - first));
}

// What is kept besides the winner: nothing, the second score, or its unit as well.
enum class Tracked { winner, lead, runner_up };

// The two least scores in each lane, and their units. A unit's number is exact in a float.
struct Leaders {
  HWY_ALIGN float best[block_rows];
  HWY_ALIGN float second[block_rows];
  HWY_ALIGN float best_unit[block_rows];
  HWY_ALIGN float second_unit[block_rows];

  Leaders() {
    std::fill_n(best, block_rows, infinity);
    std::fill_n(second, block_rows, infinity);
    std::fill_n(best_unit, block_rows, 0.0F);
    std::fill_n(second_unit, block_rows, 0.0F);
  }

  // Units must come in rising order, so that the lowest index keeps a tie.
  template <Tracked tracked, std::size_t units>
  HWY_INLINE void meet(std::size_t first_unit, const Floats (&scores)[units][block_vectors]) {
    TESSOM_UNROLL for (std::size_t v = 0; v < block_vectors; ++v) {
      const std::size_t at = v * lanes;
      Floats least = hn::Load(floats, best + at);
      Floats next = hn::Load(floats, second + at);
      Floats least_unit = hn::Load(floats, best_unit + at);
      Floats next_unit = hn::Load(floats, second_unit + at);
      TESSOM_UNROLL for (std::size_t u = 0; u < units; ++u) {
        const Floats score = scores[u][v];
        const Floats unit = hn::Set(floats, static_cast<float>(static_cast<int>(first_unit + u)));
        const auto wins = hn::Lt(score, least);
        if constexpr (tracked == Tracked::runner_up) {
          next_unit = hn::IfThenElse(hn::Lt(score, next), unit, next_unit);
          next_unit = hn::IfThenElse(wins, least_unit, next_unit);
        }
        if constexpr (tracked != Tracked::winner) next = hn::Min(next, hn::Max(least, score));
        least_unit = hn::IfThenElse(wins, unit, least_unit);
        least = hn::Min(least, score);
      }
      hn::Store(least, floats, best + at);
      if constexpr (tracked != Tracked::winner) hn::Store(next, floats, second + at);
      hn::Store(least_unit, floats, best_unit + at);
      if constexpr (tracked == Tracked::runner_up) hn::Store(next_unit, floats, second_unit + at);
    }
  }
};

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
