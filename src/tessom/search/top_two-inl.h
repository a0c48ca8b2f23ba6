// The best one or two units so far for each row of a block that walks the tree.
#if defined(TESSOM_SEARCH_TOP_TWO_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_TOP_TWO_INL_H
#undef TESSOM_SEARCH_TOP_TWO_INL_H
#else
#define TESSOM_SEARCH_TOP_TWO_INL_H
#endif

#include <cstdint>
#include <utility>

#include "tessom/search/prototype_tree.h"
#include "tessom/search/row_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

// The fewer rows walk together the more they skip, but it takes eight sums to keep a core busy.
inline constexpr std::size_t walk_vectors = lanes == 4 && HWY_ARCH_ARM_A64 ? 4 : 2;
inline constexpr std::size_t walk_rows = walk_vectors * lanes;

// A number for each row of a block.
struct PerRow {
  HWY_ALIGN float of_row[walk_rows];

  HWY_INLINE Floats load(std::size_t v) const { return hn::Load(floats, of_row + v * lanes); }
  HWY_INLINE void store(std::size_t v, Floats vector) {
    hn::Store(vector, floats, of_row + v * lanes);
  }
  HWY_INLINE void fill(float value) {
    for (std::size_t v = 0; v < walk_vectors; ++v) store(v, hn::Set(floats, value));
  }
};

// A bit for each row whose value is at most its limit.
HWY_INLINE std::uint64_t rows_within(const PerRow& values, const PerRow& limits) {
  std::uint64_t rows = 0;
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    rows |= bits_of(hn::Le(values.load(v), limits.load(v))) << (v * lanes);
  }
  return rows;
}

// Units come in no order here, so a tie must compare their numbers.
HWY_INLINE auto beats(Floats score, Floats unit, Floats rival_score, Floats rival) {
  return hn::Or(hn::Lt(score, rival_score),
                hn::And(hn::Eq(score, rival_score), hn::Lt(unit, rival)));
}

// The `ranks` least squared distances of each row, and their units.
struct TopTwo {
  explicit TopTwo(std::size_t count) : ranks(count) { clear(); }

  PerRow scores[2];
  PerRow units[2];
  std::size_t ranks;

  const PerRow& limits() const { return scores[ranks - 1]; }

  void clear() {
    for (PerRow& score : scores) score.fill(infinity);
    for (PerRow& unit : units) unit.fill(0);
  }

  template <bool two>
  HWY_INLINE void meet(std::size_t v, Floats unit, Floats score) {
    const Floats best = scores[0].load(v);
    const Floats best_unit = units[0].load(v);
    const auto wins = beats(score, unit, best, best_unit);
    if constexpr (two) {
      const auto places = beats(score, unit, scores[1].load(v), units[1].load(v));
      units[1].store(
          v, hn::IfThenElse(wins, best_unit, hn::IfThenElse(places, unit, units[1].load(v))));
      scores[1].store(v, hn::Min(scores[1].load(v), hn::Max(best, score)));
    }
    units[0].store(v, hn::IfThenElse(wins, unit, best_unit));
    scores[0].store(v, hn::Min(best, score));
  }

  HWY_INLINE void meet(const float* rivals, const Floats (&found)[tile_width][walk_vectors]) {
    if (ranks == 2) {
      TESSOM_UNROLL for (std::size_t u = 0; u < tile_width; ++u) {
        TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
          meet<true>(v, hn::Set(floats, rivals[u]), found[u][v]);
        }
      }
      return;
    }
    // A tile's units are in rising order, so its own winner needs no care over ties.
    TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
      Floats unit = hn::Set(floats, rivals[0]);
      Floats score = found[0][v];
      TESSOM_UNROLL for (std::size_t u = 1; u < tile_width; ++u) {
        unit = hn::IfThenElse(hn::Lt(found[u][v], score), hn::Set(floats, rivals[u]), unit);
        score = hn::Min(score, found[u][v]);
      }
      meet<false>(v, unit, score);
    }
  }
};

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
