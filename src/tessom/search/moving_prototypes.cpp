#include "tessom/search/moving_prototypes.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/parallel.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/moving_prototypes.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/metric_traits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

using Blocks = MovingPrototypes::Blocks;
using Move = MovingPrototypes::Move;
using Strip = MovingPrototypes::Strip;
constexpr std::size_t block_units = MovingPrototypes::block_units;

// Independent sums that hide the latency of an addition.
constexpr std::size_t group_vectors = lanes == 16 ? 4 : 8;
constexpr std::size_t group_units = group_vectors * lanes;
static_assert(block_units % group_units == 0);

HWY_INLINE Floats load(const Strip& strip, std::size_t first, std::size_t vector) {
  return hn::Load(floats, strip.of_unit.data() + first + vector * lanes);
}

// Where a score only grows, this stops early once all of them have passed `limit`.
template <class Traits>
HWY_INLINE void score_group(const Strip* block, std::size_t first, std::span<const float> row,
                            float row_scale, Floats limit, Floats (&scores)[group_vectors]) {
  TESSOM_UNROLL for (Floats& score : scores) score = hn::Zero(floats);
  [[maybe_unused]] Floats inverse[group_vectors];
  if constexpr (Traits::facts.is_angle) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (std::isnan(row[k])) continue;
      TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
        scores[v] = add_square(scores[v], load(block[k], first, v));
      }
    }
    TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
      inverse[v] = inverse_length(scores[v]);
      scores[v] = cosine_start(inverse[v]);
    }
  }
  Sums sums[group_vectors];
  TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
    sums[v] = {scores[v], hn::Zero(floats)};
  }
  constexpr std::size_t columns_between_checks = 32;
  for (std::size_t k = 0; k < row.size();) {
    for (const std::size_t end = std::min(row.size(), k + columns_between_checks); k < end; ++k) {
      if (std::isnan(row[k])) continue;
      const Floats x = hn::Set(floats, Traits::facts.is_angle ? row[k] * row_scale : row[k]);
      TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
        Floats w = load(block[k], first, v);
        if constexpr (Traits::facts.is_angle) w = hn::Mul(w, inverse[v]);
        Traits::add(sums[v], x, hn::Sub(x, w));
      }
    }
    TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
      scores[v] = Traits::score(sums[v]);
    }
    if (k == row.size() || !Traits::only_grows) continue;
    Floats least = scores[0];
    TESSOM_UNROLL for (const Floats& score : scores) least = hn::Min(least, score);
    if (hn::AllTrue(floats, hn::Gt(least, limit))) return;
  }
}

// A number that decays towards 0 would become denormal, which is very slow on some CPUs.
constexpr float tiny = 1e-30F;

// The fractions of a group's units.
struct Pulls {
  Floats of_vector[group_vectors];

  explicit HWY_INLINE Pulls(const float* fractions) {
    TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
      of_vector[v] = hn::LoadU(floats, fractions + v * lanes);
    }
  }

  HWY_INLINE bool any() const {
    Floats bits = of_vector[0];
    TESSOM_UNROLL for (const Floats& fraction : of_vector) bits = hn::Or(bits, fraction);
    return !hn::AllTrue(floats, hn::Eq(bits, hn::Zero(floats)));
  }
};

// Moves one column of a group, and stores what `then(vector, w)` makes of each result.
template <class Then>
HWY_INLINE void move_column(float* column, float value, const Pulls& pulls, const Then& then) {
  const Floats x = hn::Set(floats, value);
  TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
    // Given x - w, GCC would load w twice.
    const Floats w = hn::Load(floats, column + v * lanes);
    const Floats moved = hn::NegMulAdd(pulls.of_vector[v], hn::Sub(w, x), w);
    hn::Store(then(v, moved), floats, column + v * lanes);
  }
}

void move_group(Strip* block, std::size_t first, std::span<const float> row,
                const float* fractions) {
  const Pulls pulls(fractions);
  for (std::size_t k = 0; k < row.size(); ++k) {
    float* const column = block[k].of_unit.data() + first;
    if (std::abs(row[k]) >= tiny) {
      move_column(column, row[k], pulls, [](std::size_t, Floats w) HWY_ATTR { return w; });
    } else if (!std::isnan(row[k])) {
      move_column(column, row[k], pulls, [](std::size_t, Floats w) HWY_ATTR {
        return hn::IfThenZeroElse(hn::Lt(hn::Abs(w), hn::Set(floats, tiny)), w);
      });
    }
  }
}

// Whether move_and_score() can take these rows: it makes no test of their values.
HWY_INLINE bool can_fuse(std::span<const float> row, std::span<const float> next_row) {
  unsigned unusual = 0;
  for (std::size_t k = 0; k < row.size(); ++k) {
    unusual |= (std::abs(row[k]) >= tiny ? 0U : 1U) | (std::isnan(next_row[k]) ? 1U : 0U);
  }
  return unusual == 0;
}

// Gives the same bits as move_group() and then score_group().
template <class Traits>
HWY_INLINE void move_and_score(Strip* block, std::size_t first, std::span<const float> row,
                               const float* fractions, std::span<const float> next_row,
                               Floats (&scores)[group_vectors]) {
  const Pulls pulls(fractions);
  Sums sums[group_vectors];
  TESSOM_UNROLL for (Sums& sum : sums) sum = {hn::Zero(floats), hn::Zero(floats)};
  for (std::size_t k = 0; k < row.size(); ++k) {
    const Floats x = hn::Set(floats, next_row[k]);
    move_column(block[k].of_unit.data() + first, row[k], pulls,
                [&](std::size_t v, Floats w) HWY_ATTR {
                  Traits::add(sums[v], x, hn::Sub(x, w));
                  return w;
                });
  }
  TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) scores[v] = Traits::score(sums[v]);
}

// Keeps the scores of the best group so far. Which of its units is best can wait for the end.
class BestGroup {
 public:
  explicit HWY_INLINE BestGroup(std::size_t units) : units_(units) {}

  HWY_INLINE Floats score() const { return score_; }

  HWY_INLINE void offer(std::size_t first, Floats (&scores)[group_vectors]) {
    if (first + group_units > units_) {
      const Floats end = hn::Set(floats, static_cast<float>(units_ - first));
      TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
        scores[v] = hn::IfThenElse(hn::Lt(places(v), end), scores[v], hn::Set(floats, infinity));
      }
    }
    Floats least = scores[0];
    TESSOM_UNROLL for (std::size_t v = 1; v < group_vectors; ++v) {
      least = hn::Min(least, scores[v]);
    }
    const auto wins = first < first_ ? hn::Le(least, score_) : hn::Lt(least, score_);
    if (hn::AllFalse(floats, wins)) return;
    score_ = hn::MinOfLanes(floats, least);
    first_ = first;
    TESSOM_UNROLL for (std::size_t v = 0; v < group_vectors; ++v) {
      hn::StoreU(scores[v], floats, &scores_[v * lanes]);
    }
  }

  HWY_INLINE BestUnit unit() const {
    if (first_ == no_unit) return {infinity, 0};
    Floats place = hn::Zero(floats);
    TESSOM_UNROLL for (std::size_t v = group_vectors; v-- > 0;) {
      const Floats others = v + 1 == group_vectors ? Floats(hn::Set(floats, group_units)) : place;
      const auto is_best = hn::Eq(hn::LoadU(floats, &scores_[v * lanes]), score_);
      place = hn::IfThenElse(is_best, places(v), others);
    }
    const auto best = static_cast<std::size_t>(hn::GetLane(hn::MinOfLanes(floats, place)));
    return {hn::GetLane(score_), static_cast<Unit>(first_ + best)};
  }

 private:
  static HWY_INLINE Floats places(std::size_t vector) {
    return hn::Iota(floats, static_cast<float>(vector * lanes));
  }

  Floats score_ = hn::Set(floats, infinity);
  std::size_t units_;
  std::size_t first_ = no_unit;
  float scores_[group_units];
};

template <class Traits>
BestUnit sweep_with(const Blocks& blocks, const Move& move, std::span<const float> row) {
  const float row_scale = Traits::facts.is_angle ? inverse_length(row) : 1;
  const bool fuses = !Traits::facts.is_angle && can_fuse(move.row, row);
  BestGroup best(blocks.units);
  for (std::size_t turn = 0; turn < blocks.count; ++turn) {
    const std::size_t index = blocks.go_backwards ? blocks.count - 1 - turn : turn;
    Strip* const block = blocks.strips + index * row.size();
    const std::size_t base = (blocks.first + index * blocks.stride) * block_units;
    for (std::size_t first = 0; first < block_units && base + first < blocks.units;
         first += group_units) {
      const std::size_t at = base + first - move.first_unit;  // Wraps round before the first.
      const bool moves = at < move.fractions.size() && Pulls(&move.fractions[at]).any();
      Floats scores[group_vectors];
      if (moves && fuses) {
        move_and_score<Traits>(block, first, move.row, &move.fractions[at], row, scores);
      } else {
        if (moves) move_group(block, first, move.row, &move.fractions[at]);
        score_group<Traits>(block, first, row, row_scale, best.score(), scores);
      }
      best.offer(base + first, scores);
    }
  }
  return row_scale == 0 ? BestUnit{0, 0} : best.unit();
}

}  // namespace

BestUnit sweep_blocks(const Blocks& blocks, Metric metric, const Move& move,
                      std::span<const float> row) {
  return with_traits(metric, [&]<class Traits>(Traits /*tag*/)
                                 HWY_ATTR { return sweep_with<Traits>(blocks, move, row); });
}

void move_block(Strip* block, std::span<const float> row, const Strip& fractions) {
  for (std::size_t first = 0; first < block_units; first += group_units) {
    const float* const of_group = fractions.of_unit.data() + first;
    if (Pulls(of_group).any()) move_group(block, first, row, of_group);
  }
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(sweep_blocks);
HWY_EXPORT(move_block);

MovingPrototypes::MovingPrototypes(const Prototypes& start, Metric metric, std::size_t parts)
    : units_(start.rows()), columns_(start.columns()), metric_(metric) {
  const std::size_t blocks = divide_up(units_, block_units);
  parts_.resize(std::max<std::size_t>(std::min(parts, blocks), 1));
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    parts_[part].blocks = divide_up(blocks - part, parts_.size());
    parts_[part].strips.resize(parts_[part].blocks * columns_);
  }
  for (std::size_t unit = 0; unit < units_; ++unit) {
    Strip* const block = strips_of(*this, unit / block_units);
    for (std::size_t k = 0; k < columns_; ++k) {
      block[k].of_unit[unit % block_units] = start(unit, k);
    }
  }
}

BestUnit MovingPrototypes::sweep(std::size_t part, const Move& move,
                                 std::span<const float> row) const {
  const Part& own = parts_[part];
  // Only move_and_search() gives a move, so a const object is never changed.
  const Blocks blocks = {
      const_cast<Strip*>(own.strips.data()), own.blocks, part, parts(), units_, own.goes_backwards};
  return HWY_DYNAMIC_DISPATCH(sweep_blocks)(blocks, metric_, move, row);
}

Unit MovingPrototypes::winner(std::span<const float> row) const {
  BestUnit best;
  for (std::size_t part = 0; part < parts(); ++part) best = std::min(best, sweep(part, {}, row));
  return best.unit;
}

void MovingPrototypes::move(std::span<const float> row, std::size_t first_unit,
                            std::span<const double> fractions) {
  const std::size_t last_unit = first_unit + fractions.size();
  for (std::size_t block = first_unit / block_units; block * block_units < last_unit; ++block) {
    const std::size_t base = block * block_units;
    const std::size_t end = std::min(last_unit, base + block_units);
    Strip padded = {};
    for (std::size_t unit = std::max(first_unit, base); unit < end; ++unit) {
      padded.of_unit[unit - base] = static_cast<float>(fractions[unit - first_unit]);
    }
    HWY_DYNAMIC_DISPATCH(move_block)(strips_of(*this, block), row, padded);
  }
}

BestUnit MovingPrototypes::move_and_search(std::size_t part, const Move& move,
                                           std::span<const float> next_row) {
  // Each sweep starts where the last one ended, with the blocks that are still in a cache.
  parts_[part].goes_backwards = !parts_[part].goes_backwards;
  return sweep(part, move, next_row);
}

Prototypes MovingPrototypes::prototypes() const {
  Prototypes result(units_, columns_);
  for (std::size_t unit = 0; unit < units_; ++unit) {
    const Strip* const block = strips_of(*this, unit / block_units);
    for (std::size_t k = 0; k < columns_; ++k) {
      result(unit, k) = block[k].of_unit[unit % block_units];
    }
  }
  return result;
}

}  // namespace tessom
#endif
