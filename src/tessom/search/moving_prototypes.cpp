#include "tessom/search/moving_prototypes.h"

#include <algorithm>

#include "tessom/core/parallel.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/moving_prototypes.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/metric_traits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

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

template <class Traits>
Unit least_score(const Strip* strips, std::size_t units, std::span<const float> row) {
  const float row_scale = Traits::facts.is_angle ? inverse_length(row) : 1;
  if (row_scale == 0) return 0;
  const Floats end = hn::Set(floats, static_cast<float>(units));
  Floats unit = hn::Iota(floats, 0);
  Floats best = hn::Set(floats, infinity);
  Floats best_unit = hn::Zero(floats);
  for (std::size_t first = 0; first < units; first += group_units) {
    Floats scores[group_vectors];
    score_group<Traits>(strips + first / block_units * row.size(), first % block_units, row,
                        row_scale, hn::MinOfLanes(floats, best), scores);
    TESSOM_UNROLL for (const Floats& score : scores) {
      const Floats real = hn::IfThenElse(hn::Lt(unit, end), score, hn::Set(floats, infinity));
      best_unit = hn::IfThenElse(hn::Lt(real, best), unit, best_unit);
      best = hn::Min(best, real);
      unit = hn::Add(unit, hn::Set(floats, lanes));
    }
  }
  const Floats tied = hn::IfThenElse(hn::Eq(best, hn::MinOfLanes(floats, best)), best_unit, end);
  return static_cast<Unit>(hn::GetLane(hn::MinOfLanes(floats, tied)));
}

constexpr std::size_t move_vectors = 4;

HWY_INLINE void move_group(Strip* block, std::size_t first, std::span<const float> row,
                           const Strip& fractions) {
  Floats fraction[move_vectors];
  Floats most = hn::Zero(floats);
  TESSOM_UNROLL for (std::size_t v = 0; v < move_vectors; ++v) {
    fraction[v] = load(fractions, first, v);
    most = hn::Max(most, fraction[v]);
  }
  if (hn::AllTrue(floats, hn::Eq(most, hn::Zero(floats)))) return;
  constexpr float tiny = 1e-30F;
  for (std::size_t k = 0; k < row.size(); ++k) {
    if (std::isnan(row[k])) continue;
    const Floats x = hn::Set(floats, row[k]);
    Floats moved[move_vectors];
    TESSOM_UNROLL for (std::size_t v = 0; v < move_vectors; ++v) {
      const Floats w = load(block[k], first, v);
      moved[v] = hn::MulAdd(fraction[v], hn::Sub(x, w), w);
    }
    // A number that decays towards 0 would become denormal, which is very slow on some CPUs.
    if (std::abs(row[k]) < tiny) {
      TESSOM_UNROLL for (Floats& w : moved) {
        w = hn::IfThenZeroElse(hn::Lt(hn::Abs(w), hn::Set(floats, tiny)), w);
      }
    }
    TESSOM_UNROLL for (std::size_t v = 0; v < move_vectors; ++v) {
      hn::Store(moved[v], floats, block[k].of_unit.data() + first + v * lanes);
    }
  }
}

}  // namespace

Unit find_winner(const Strip* strips, std::size_t units, Metric metric,
                 std::span<const float> row) {
  return with_traits(metric, [&]<class Traits>(Traits /*tag*/)
                                 HWY_ATTR { return least_score<Traits>(strips, units, row); });
}

void move_units(Strip* strips, std::span<const float> row, std::size_t first_unit,
                std::span<const double> fractions) {
  const std::size_t last_unit = first_unit + fractions.size();
  for (std::size_t block = first_unit / block_units; block * block_units < last_unit; ++block) {
    const std::size_t base = block * block_units;
    const std::size_t end = std::min(last_unit, base + block_units);
    Strip padded = {};
    for (std::size_t unit = std::max(first_unit, base); unit < end; ++unit) {
      padded.of_unit[unit - base] = static_cast<float>(fractions[unit - first_unit]);
    }
    for (std::size_t first = 0; first < block_units; first += move_vectors * lanes) {
      move_group(strips + block * row.size(), first, row, padded);
    }
  }
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(find_winner);
HWY_EXPORT(move_units);

MovingPrototypes::MovingPrototypes(const Prototypes& start, Metric metric)
    : units_(start.rows()),
      columns_(start.columns()),
      metric_(metric),
      strips_(divide_up(units_, block_units) * columns_) {
  for (std::size_t unit = 0; unit < units_; ++unit) {
    for (std::size_t k = 0; k < columns_; ++k) {
      strips_[unit / block_units * columns_ + k].of_unit[unit % block_units] = start(unit, k);
    }
  }
}

Unit MovingPrototypes::winner(std::span<const float> row) const {
  return HWY_DYNAMIC_DISPATCH(find_winner)(strips_.data(), units_, metric_, row);
}

void MovingPrototypes::move(std::span<const float> row, std::size_t first_unit,
                            std::span<const double> fractions) {
  HWY_DYNAMIC_DISPATCH(move_units)(strips_.data(), row, first_unit, fractions);
}

Prototypes MovingPrototypes::prototypes() const {
  Prototypes result(units_, columns_);
  for (std::size_t unit = 0; unit < units_; ++unit) {
    for (std::size_t k = 0; k < columns_; ++k) {
      result(unit, k) = strips_[unit / block_units * columns_ + k].of_unit[unit % block_units];
    }
  }
  return result;
}

}  // namespace tessom
#endif
