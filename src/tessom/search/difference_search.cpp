// The fused difference-and-minimum kernel: every metric, rows with missing values, and runners-up.
#include "tessom/search/block_search.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/difference_search.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/metric_traits-inl.h"
#include "tessom/search/row_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

constexpr std::size_t tile_units = 4;

struct Job {
  const Samples& samples;
  const RowList& rows;
  const Prototypes& prototypes;
  std::span<Unit> winners;
  std::span<Unit> runners_up;
};

// Makes a missing value 0 in `values` and in `known`, which is 1 elsewhere: x - known·w then
// ignores it.
void mask_missing(RowBlock& values, RowBlock& known) {
  for (std::size_t k = 0; k < values.columns(); ++k) {
    for (std::size_t v = 0; v < block_vectors; ++v) {
      const Floats x = values.load(k, v);
      const auto is_missing = hn::IsNaN(x);
      hn::Store(hn::IfThenZeroElse(is_missing, x), floats, values.column(k) + v * lanes);
      hn::Store(hn::IfThenZeroElse(is_missing, hn::Set(floats, 1)), floats,
                known.column(k) + v * lanes);
    }
  }
}

// A zero row has no direction. With nothing known, it ties with every unit.
void make_unit_length(RowBlock& values, RowBlock& known) {
  for (std::size_t v = 0; v < block_vectors; ++v) {
    const auto is_zero = hn::Eq(values.make_unit_length(v), hn::Zero(floats));
    for (std::size_t k = 0; k < values.columns(); ++k) {
      hn::Store(hn::IfThenZeroElse(is_zero, known.load(k, v)), floats, known.column(k) + v * lanes);
    }
  }
}

// The prototype's length depends on the columns that each row knows.
HWY_INLINE void score_cosine(const RowBlock& values, const RowBlock& known, const float* prototype,
                             Floats (&scores)[block_vectors]) {
  Floats inverse[block_vectors];
  TESSOM_UNROLL for (Floats& square : inverse) square = hn::Zero(floats);
  for (std::size_t k = 0; k < values.columns(); ++k) {
    const Floats square = hn::Set(floats, prototype[k] * prototype[k]);
    TESSOM_UNROLL for (std::size_t v = 0; v < block_vectors; ++v) {
      inverse[v] = hn::MulAdd(known.load(k, v), square, inverse[v]);
    }
  }
  TESSOM_UNROLL for (std::size_t v = 0; v < block_vectors; ++v) {
    inverse[v] = inverse_length(inverse[v]);
    scores[v] = cosine_start(inverse[v]);
  }
  for (std::size_t k = 0; k < values.columns(); ++k) {
    TESSOM_UNROLL for (std::size_t v = 0; v < block_vectors; ++v) {
      const Floats w = hn::Mul(known.load(k, v), hn::Set(floats, prototype[k]));
      scores[v] = add_square(scores[v], hn::NegMulAdd(w, inverse[v], values.load(k, v)));
    }
  }
}

template <class Traits, bool masked, std::size_t units>
HWY_INLINE void score_tile(const RowBlock& values, const RowBlock& known, const float* prototypes,
                           Floats (&scores)[units][block_vectors]) {
  const std::size_t columns = values.columns();
  Sums sums[units][block_vectors];
  TESSOM_UNROLL for (auto& of_unit : sums) {
    TESSOM_UNROLL for (Sums& each : of_unit) each = {hn::Zero(floats), hn::Zero(floats)};
  }
  for (std::size_t k = 0; k < columns; ++k) {
    TESSOM_UNROLL for (std::size_t u = 0; u < units; ++u) {
      const Floats w = hn::Set(floats, prototypes[u * columns + k]);
      TESSOM_UNROLL for (std::size_t v = 0; v < block_vectors; ++v) {
        const Floats x = values.load(k, v);
        Traits::add(sums[u][v], x, masked ? hn::NegMulAdd(known.load(k, v), w, x) : hn::Sub(x, w));
      }
    }
  }
  TESSOM_UNROLL for (std::size_t u = 0; u < units; ++u) {
    TESSOM_UNROLL for (std::size_t v = 0; v < block_vectors; ++v) {
      scores[u][v] = Traits::score(sums[u][v]);
    }
  }
}

template <class Traits, bool masked, std::size_t units>
HWY_INLINE void meet_tile(const Job& job, const RowBlock& values, const RowBlock& known,
                          std::size_t first_unit, Leaders& leaders) {
  Floats scores[units][block_vectors];
  const float* const prototypes = job.prototypes.row(first_unit).data();
  if constexpr (Traits::facts.is_angle && masked) {
    score_cosine(values, known, prototypes, scores[0]);
  } else {
    score_tile<Traits, masked>(values, known, prototypes, scores);
  }
  if (job.runners_up.empty()) {
    leaders.meet<Tracked::winner>(first_unit, scores);
  } else {
    leaders.meet<Tracked::runner_up>(first_unit, scores);
  }
}

template <class Traits, bool masked>
void search_blocks(const Job& job) {
  constexpr std::size_t tile = Traits::facts.is_angle && masked ? 1 : tile_units;
  const std::size_t units = job.prototypes.rows();
  RowBlock values(job.samples.columns());
  RowBlock known(masked ? job.samples.columns() : 1);
  for (std::size_t first = 0; first < job.rows.size(); first += block_rows) {
    const auto members = block_at(job.rows, first);
    values.fill(job.samples.values().data(), members);
    if constexpr (masked) mask_missing(values, known);
    if constexpr (Traits::facts.is_angle && masked) {
      make_unit_length(values, known);
    } else if constexpr (Traits::facts.is_angle) {
      for (std::size_t v = 0; v < block_vectors; ++v) values.make_unit_length(v);
    }

    Leaders leaders;
    std::size_t unit = 0;
    for (; unit + tile <= units; unit += tile) {
      meet_tile<Traits, masked, tile>(job, values, known, unit, leaders);
    }
    for (; unit < units; ++unit) meet_tile<Traits, masked, 1>(job, values, known, unit, leaders);

    for (std::size_t lane = 0; lane < members.size(); ++lane) {
      job.winners[members[lane]] = static_cast<Unit>(leaders.best_unit[lane]);
      if (!job.runners_up.empty() && units > 1) {
        job.runners_up[members[lane]] = static_cast<Unit>(leaders.second_unit[lane]);
      }
    }
  }
}

}  // namespace

void search_by_differences(const Samples& samples, const RowList& rows, bool has_missing,
                           const Prototypes& prototypes, Metric metric, std::span<Unit> winners,
                           std::span<Unit> runners_up) {
  const Job job = {samples, rows, prototypes, winners, runners_up};
  with_traits(metric, [&]<class Traits>(Traits /*tag*/) HWY_ATTR {
    has_missing ? search_blocks<Traits, true>(job) : search_blocks<Traits, false>(job);
  });
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(search_by_differences);

void search_by_differences(const Samples& samples, const RowList& rows, bool has_missing,
                           const Prototypes& prototypes, Metric metric, std::span<Unit> winners,
                           std::span<Unit> runners_up) {
  if (rows.empty()) return;
  HWY_DYNAMIC_DISPATCH(search_by_differences)
  (samples, rows, has_missing, prototypes, metric, winners, runners_up);
}

}  // namespace tessom
#endif
