// The kernel of neighbours.h.
#if defined(TESSOM_SEARCH_NEIGHBOURS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_NEIGHBOURS_INL_H
#undef TESSOM_SEARCH_NEIGHBOURS_INL_H
#else
#define TESSOM_SEARCH_NEIGHBOURS_INL_H
#endif

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "tessom/core/parallel.h"
#include "tessom/search/lanes-inl.h"
#include "tessom/search/neighbours.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

// Finds a limit that a few more points than are wanted lie within, and sorts only those. A point's
// key is the bits of its squared distance, which are in the same order as the distances.
class NeighbourSearch {
 public:
  NeighbourSearch(const Matrix<float>& points, std::span<const PointRun> runs) {
    for (const PointRun& run : runs) size_ += run.last - run.first;
    keys_.resize(divide_up(size_, word) * word);
    sources_.resize(size_);
    places_.resize(size_);
    kept_.resize(size_ + lanes);
    ranks_.resize(size_ + lanes);
    points_ = Matrix<float>::unfilled(points.rows(), keys_.size() + lanes);
    for (std::size_t at = 0; const PointRun& run : runs) {
      copy_run(points, run, at);
      at += run.last - run.first;
    }
    for (std::size_t k = 0; k < points.rows(); ++k) {
      std::ranges::fill(points_.row(k).subspan(size_), 0.0F);
    }
  }

  std::size_t size() const { return size_; }

  // There must be as many other points as `nearest` has room for.
  void find(std::size_t own, std::span<std::uint32_t> nearest) {
    measure_from(own);
    set_limit(nearest.size());
    const std::size_t count = keep_within_limit();
    if (count > most_counted || !rank_by_counting(count)) rank_by_sorting(count);
    for (std::size_t i = 0; i < count; ++i) kept_[ranks_[i]] = places_[i];
    for (std::size_t rank = 0; rank < nearest.size(); ++rank) nearest[rank] = sources_[kept_[rank]];
  }

 private:
  using Key = std::int32_t;
  static constexpr hn::RebindToSigned<FloatTag> key_tag = {};
  static constexpr Key never = std::numeric_limits<Key>::max();
  static constexpr std::size_t word = 64;  // So many points have their bits in one number.
  static constexpr std::size_t most_counted = 256;

  // Whole vectors are copied where the source has room. The next run overwrites the excess.
  void copy_run(const Matrix<float>& points, PointRun run, std::size_t at) {
    const std::size_t count = run.last - run.first;
    std::iota(sources_.data() + at, sources_.data() + at + count, run.first);
    const bool has_room = run.last + lanes <= points.columns();
    for (std::size_t k = 0; k < points.rows(); ++k) {
      const float* const from = points.row(k).data() + run.first;
      float* const to = &points_(k, at);
      if (!has_room) std::copy_n(from, count, to);
      for (std::size_t i = 0; has_room && i < count; i += lanes) {
        hn::StoreU(hn::LoadU(floats, from + i), floats, to + i);
      }
    }
  }

  void measure_from(std::size_t own) {
    constexpr std::size_t vectors = 4;
    const std::size_t step = points_.columns();
    const float* const start = points_.values().data();
    const float* const end = start + points_.values().size();
    Key* const keys = keys_.data();
    for (std::size_t first = 0, size = size_; first < size; first += vectors * lanes) {
      Floats squares[vectors];
      TESSOM_UNROLL for (Floats& square : squares) square = hn::Zero(floats);
      for (const float* row = start; row != end; row += step) {
        TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
          const Floats offset =
              hn::Sub(hn::Set(floats, row[own]), hn::LoadU(floats, row + first + v * lanes));
          squares[v] = hn::Add(squares[v], hn::Mul(offset, offset));
        }
      }
      TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
        hn::StoreU(hn::BitCast(key_tag, squares[v]), key_tag, keys + first + v * lanes);
      }
    }
    std::fill(keys + size_, keys + keys_.size(), never);
    keys[own] = never;
  }

  std::size_t count_below(Key limit) const {
    auto counts = hn::Zero(key_tag);
    for (std::size_t first = 0; first < keys_.size(); first += word) {
      TESSOM_UNROLL for (std::size_t i = 0; i < word; i += lanes) {
        const auto is_below =
            hn::Lt(hn::LoadU(key_tag, &keys_[first + i]), hn::Set(key_tag, limit));
        counts = hn::Sub(counts, hn::VecFromMask(key_tag, is_below));
      }
    }
    return static_cast<std::size_t>(hn::GetLane(hn::SumOfLanes(key_tag, counts)));
  }

  // Steps away from the last point's limit, which is often right, and then bisects.
  void set_limit(std::size_t wanted) {
    std::int64_t too_low = 0;
    std::int64_t enough = never;
    std::int64_t guess = limit_;
    for (std::int64_t step = 1 << 21; too_low + 1 < enough; step = std::min(2 * step, enough)) {
      if (guess <= too_low || guess >= enough) guess = std::midpoint(too_low, enough);
      const std::size_t count = count_below(static_cast<Key>(guess));
      (count < wanted ? too_low : enough) = guess;
      if (count >= wanted && 2 * count <= 3 * wanted + 16) break;
      guess += count < wanted ? step : -step;
    }
    limit_ = static_cast<Key>(enough);
  }

  std::size_t keep_within_limit() {
    const auto limit = hn::Set(key_tag, limit_);
    std::size_t count = 0;
    for (std::size_t first = 0; first < keys_.size(); first += word) {
      std::uint64_t bits = 0;
      TESSOM_UNROLL for (std::size_t i = 0; i < word; i += lanes) {
        const auto is_below = hn::Lt(hn::LoadU(key_tag, &keys_[first + i]), limit);
        bits |= bits_of(hn::RebindMask(floats, is_below)) << i;
      }
      for (; bits != 0; bits &= bits - 1, ++count) {
        places_[count] = static_cast<Key>(first) + std::countr_zero(bits);
        kept_[count] = keys_[places_[count]];
      }
    }
    return count;
  }

  // A rank is the number of lesser keys. Returns false if two are equal, and so share one.
  bool rank_by_counting(std::size_t count) {
    for (std::size_t first = 0; first < count; first += lanes) {
      const auto keys = hn::LoadU(key_tag, &kept_[first]);
      auto ranks = hn::Zero(key_tag);
      TESSOM_UNROLL for (std::size_t i = 0; i < count; ++i) {
        ranks = hn::Sub(ranks, hn::VecFromMask(key_tag, hn::Lt(hn::Set(key_tag, kept_[i]), keys)));
      }
      hn::StoreU(ranks, key_tag, &ranks_[first]);
    }
    const Key sum = std::reduce(ranks_.data(), ranks_.data() + count);
    return static_cast<std::size_t>(sum) == count * (count - 1) / 2;
  }

  void rank_by_sorting(std::size_t count) {
    std::vector<std::pair<Key, Key>> sorted(count);
    for (std::size_t i = 0; i < count; ++i) sorted[i] = {kept_[i], static_cast<Key>(i)};
    std::ranges::sort(sorted);
    for (Key rank = 0; const auto& each : sorted) ranks_[each.second] = rank++;
  }

  std::size_t size_ = 0;
  Matrix<float> points_;
  std::vector<std::uint32_t> sources_;
  std::vector<Key> keys_;
  Key limit_ = std::bit_cast<Key>(1.0F);
  std::vector<Key> places_;  // Of the points within the limit,
  std::vector<Key> kept_;    // and their keys
  std::vector<Key> ranks_;   // and ranks.
};

inline Matrix<std::uint32_t> nearest_points(const Matrix<float>& points,
                                            std::span<const PointRun> runs, PointRun own,
                                            std::size_t count) {
  NeighbourSearch search(points, runs);
  auto nearest =
      Matrix<std::uint32_t>::unfilled(own.last - own.first, std::min(count, search.size() - 1));
  for (std::size_t i = 0; i < nearest.rows(); ++i) search.find(own.first + i, nearest.row(i));
  return nearest;
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
