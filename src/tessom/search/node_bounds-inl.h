// The arithmetic of a walk: a block's scores for a tile of units, and its lower bounds for a node.
#if defined(TESSOM_SEARCH_NODE_BOUNDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_NODE_BOUNDS_INL_H
#undef TESSOM_SEARCH_NODE_BOUNDS_INL_H
#else
#define TESSOM_SEARCH_NODE_BOUNDS_INL_H
#endif

#include <cstdint>

#include "tessom/search/metric_traits-inl.h"
#include "tessom/search/top_two-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

template <class Kind>
inline constexpr bool is_euclidean = std::is_same_v<Kind, Traits<Metric::euclidean>>;

// A score that rises with the difference in each column is least at the nearest point of a box.
template <class Kind>
inline constexpr bool has_node_bounds = Kind::only_grows && !Kind::facts.is_angle;

// The rows that walk together.
template <bool masked>
class Block : public RowsInLanes<walk_rows> {
 public:
  explicit Block(std::size_t columns) : RowsInLanes(columns), masks_(masked ? columns : 1) {}

  void fill(const float* values, std::span<const std::size_t> rows) {
    RowsInLanes::fill(values, rows);
    for (std::size_t k = 0; masked && k < columns(); ++k) {
      for (std::size_t v = 0; v < walk_vectors; ++v) {
        const Floats known = hn::VecFromMask(floats, hn::Eq(load(k, v), load(k, v)));
        hn::Store(known, floats, masks_.column(k) + v * lanes);
      }
    }
  }

  // `value` in the lanes whose rows have column k, or lack it, and 0 in the others.
  HWY_INLINE Floats where_known(std::size_t k, std::size_t v, Floats value) const {
    return masked ? hn::And(masks_.load(k, v), value) : value;
  }
  HWY_INLINE Floats where_missing(std::size_t k, std::size_t v, Floats value) const {
    return hn::AndNot(masks_.load(k, v), value);
  }

 private:
  RowsInLanes<walk_rows> masks_;
};

template <class Kind, bool masked>
HWY_INLINE void score_tile(const Block<masked>& block, const float* tile,
                           Floats (&scores)[tile_width][walk_vectors]) {
  Sums sums[tile_width][walk_vectors];
  TESSOM_UNROLL for (auto& of_unit : sums) {
    TESSOM_UNROLL for (Sums& each : of_unit) each = {hn::Zero(floats), hn::Zero(floats)};
  }
  for (std::size_t k = 0; k < block.columns(); ++k) {
    TESSOM_UNROLL for (std::size_t u = 0; u < tile_width; ++u) {
      const Floats w = hn::Set(floats, tile[k * tile_width + u]);
      TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
        const Floats x = block.load(k, v);
        Kind::add(sums[u][v], x, block.where_known(k, v, hn::Sub(x, w)));
      }
    }
  }
  TESSOM_UNROLL for (std::size_t u = 0; u < tile_width; ++u) {
    TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
      scores[u][v] = Kind::score(sums[u][v]);
    }
  }
}

// The same sums as a unit's score, of terms that are no greater, so rounding needs no margin.
template <class Kind, bool masked>
HWY_INLINE void set_box_bounds(const Block<masked>& block, const PrototypeTree& tree,
                               std::uint32_t node, PerRow& bounds) {
  const float* const lows = tree.lows.row(node).data();
  const float* const highs = tree.highs.row(node).data();
  Sums sums[walk_vectors];
  TESSOM_UNROLL for (Sums& each : sums) each = {hn::Zero(floats), hn::Zero(floats)};
  for (std::size_t k = 0; k < block.columns(); ++k) {
    TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
      const Floats x = block.load(k, v);
      const Floats nearest =
          hn::Min(hn::Max(x, hn::Set(floats, lows[k])), hn::Set(floats, highs[k]));
      Kind::add(sums[v], x, block.where_known(k, v, hn::Sub(x, nearest)));
    }
  }
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    bounds.store(v, Kind::score(sums[v]));
  }
}

struct NodeBounds {
  PerRow least;
  PerRow across;
};

// A row's distance to a slab has a part along each axis, by which the row overshoots the box, and
// one across them all. This sets `least` to the squares of the first, less what rounding could have
// added, and `across` to the square of the second as if the slab had no thickness.
//
// A missing value is taken to be the origin's, and the most that it could then add is taken away.
template <bool masked>
HWY_INLINE void start_slab_bounds(const Block<masked>& block, const PrototypeTree& tree,
                                  std::uint32_t node, NodeBounds& bounds) {
  const float* const frame = tree.frames.row(node).data();
  const Slab& slab = tree.nodes[node].slab;
  Floats squares[walk_vectors];
  Floats unknown[walk_vectors];
  Floats along[walk_vectors][slab_axes];
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    squares[v] = unknown[v] = hn::Zero(floats);
    TESSOM_UNROLL for (Floats& sum : along[v]) sum = hn::Zero(floats);
  }
  for (std::size_t k = 0; k < block.columns(); ++k) {
    const float* const column = frame + k * tile_width;
    Floats y[walk_vectors];
    TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
      y[v] = block.where_known(k, v, hn::Sub(block.load(k, v), hn::Set(floats, column[0])));
      squares[v] = hn::MulAdd(y[v], y[v], squares[v]);
      if constexpr (masked) {
        const Floats reach = hn::Set(floats, tree.squared_reaches.row(node)[k]);
        unknown[v] = hn::Add(unknown[v], block.where_missing(k, v, reach));
      }
    }
    TESSOM_UNROLL for (std::size_t a = 0; a < slab_axes; ++a) {
      TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
        along[v][a] = hn::MulAdd(y[v], hn::Set(floats, column[a + 1]), along[v][a]);
      }
    }
  }
  const Floats rounding = hn::Set(floats, slab_rounding(block.columns()));
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    Floats bound = hn::NegMulAdd(rounding, squares[v], hn::Set(floats, -least_square));
    Floats rest = hn::Add(squares[v], bound);
    TESSOM_UNROLL for (std::size_t a = 0; a < slab_axes; ++a) {
      const Floats t = along[v][a];
      const Floats over = hn::Sub(
          t, hn::Min(hn::Max(t, hn::Set(floats, slab.low[a])), hn::Set(floats, slab.high[a])));
      bound = hn::MulAdd(over, over, bound);
      rest = hn::NegMulAdd(t, t, rest);
    }
    bounds.least.store(v, masked ? Floats(hn::Sub(bound, unknown[v])) : bound);
    bounds.across.store(v, rest);
  }
}

// After this no point in the slab has a score below `least`.
HWY_INLINE void finish_slab_bounds(const Slab& slab, NodeBounds& bounds) {
  const Floats zero = hn::Zero(floats);
  TESSOM_UNROLL for (std::size_t v = 0; v < walk_vectors; ++v) {
    const Floats length = hn::Sqrt(hn::Max(zero, bounds.across.load(v)));
    const Floats over = hn::Max(zero, hn::Sub(length, hn::Set(floats, slab.thickness)));
    bounds.least.store(v, hn::MulAdd(over, over, bounds.least.load(v)));
  }
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
