// Lower bounds on the squared distances from a block of rows to the points in a slab.
#if defined(TESSOM_SEARCH_SLAB_BOUNDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_SLAB_BOUNDS_INL_H
#undef TESSOM_SEARCH_SLAB_BOUNDS_INL_H
#else
#define TESSOM_SEARCH_SLAB_BOUNDS_INL_H
#endif

#include "tessom/search/prototype_tree.h"
#include "tessom/search/top_two-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

// A row's distance to a slab has a part along each axis, by which the row overshoots the box, and
// one across them all. This sets `bounds` to the squares of the first, less what rounding could
// have added, and `across` to the square of the second as if the slab had no thickness.
HWY_INLINE void start_bounds(const Block& block, const float* frame, const Slab& slab,
                             float rounding, PerRow& bounds, PerRow& across) {
  Floats squares[walk_vectors];
  Floats along[walk_vectors][slab_axes];
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    squares[v] = hn::Zero(floats);
    TESSOM_UNROLL for (Floats& sum : along[v]) sum = hn::Zero(floats);
  }
  for (std::size_t k = 0; k < block.columns(); ++k) {
    const float* const column = frame + k * tile_width;
    Floats y[walk_vectors];
    TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
      y[v] = hn::Sub(block.load(k, v), hn::Set(floats, column[0]));
      squares[v] = hn::MulAdd(y[v], y[v], squares[v]);
    }
    TESSOM_UNROLL for (std::size_t a = 0; a < slab_axes; ++a) {
      TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
        along[v][a] = hn::MulAdd(y[v], hn::Set(floats, column[a + 1]), along[v][a]);
      }
    }
  }
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    Floats bound =
        hn::NegMulAdd(hn::Set(floats, rounding), squares[v], hn::Set(floats, -least_square));
    Floats rest = hn::Add(squares[v], bound);
    TESSOM_UNROLL for (std::size_t a = 0; a < slab_axes; ++a) {
      const Floats t = along[v][a];
      const Floats over = hn::Sub(
          t, hn::Min(hn::Max(t, hn::Set(floats, slab.low[a])), hn::Set(floats, slab.high[a])));
      bound = hn::MulAdd(over, over, bound);
      rest = hn::NegMulAdd(t, t, rest);
    }
    bounds.store(v, bound);
    across.store(v, rest);
  }
}

// After this no point in the slab has a score below its bound.
HWY_INLINE void finish_bounds(const Slab& slab, const PerRow& across, PerRow& bounds) {
  const Floats zero = hn::Zero(floats);
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    const Floats length = hn::Sqrt(hn::Max(zero, across.load(v)));
    const Floats over = hn::Max(zero, hn::Sub(length, hn::Set(floats, slab.thickness)));
    bounds.store(v, hn::MulAdd(over, over, bounds.load(v)));
  }
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
