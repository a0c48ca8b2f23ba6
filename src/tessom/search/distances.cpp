// Distances in double precision: from a row to a few prototypes, and from many rows to all. The
// search for neighbours is compiled here too.
#include <algorithm>

#include "tessom/core/parallel.h"
#include "tessom/search/nearest.h"
#include "tessom/search/placement.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/distances.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/metric_traits-inl.h"
#include "tessom/search/neighbours-inl.h"
#include "tessom/search/rival_race.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

using Doubles = hn::Vec<DoubleTag>;

template <class Tag>
HWY_INLINE Totals<Tag> no_totals(Tag tag) {
  return {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> load_as(Tag tag, const float* values) {
  if constexpr (std::is_same_v<hn::TFromD<Tag>, float>) {
    return hn::LoadU(tag, values);
  } else {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), values));
  }
}

template <class Traits, class Tag>
HWY_INLINE void measure_columns(Tag tag, const float* row, const float* prototype,
                                Totals<Tag>& totals) {
  const auto x = load_as(tag, row);
  const auto w = load_as(tag, prototype);
  const auto known = hn::Eq(x, x);
  Traits::measure(totals, hn::IfThenElseZero(known, x), hn::IfThenElseZero(known, w));
}

HWY_INLINE unsigned count_known(std::span<const float> row) {
  unsigned known = 0;
  for (const float x : row) known += std::isnan(x) ? 0 : 1;
  return known;
}

template <class Traits, class Tag = DoubleTag>
HWY_INLINE double pair_distance(std::span<const float> row, unsigned known,
                                const float* prototype) {
  using Number = hn::TFromD<Tag>;
  using One = hn::CappedTag<Number, 1>;
  constexpr std::size_t step = hn::MaxLanes(Tag());
  Totals<One> totals = no_totals(One());
  std::size_t k = 0;
  if (row.size() >= step) {
    Totals<Tag> even = no_totals(Tag());
    Totals<Tag> odd = even;
    for (; k + 2 * step <= row.size(); k += 2 * step) {
      measure_columns<Traits>(Tag(), &row[k], prototype + k, even);
      measure_columns<Traits>(Tag(), &row[k + step], prototype + k + step, odd);
    }
    if (k + step <= row.size()) {
      measure_columns<Traits>(Tag(), &row[k], prototype + k, even);
      k += step;
    }
    const auto joined = [](hn::Vec<Tag> a, hn::Vec<Tag> b) HWY_ATTR {
      const auto all = Traits::takes_greatest ? hn::MaxOfLanes(Tag(), hn::Max(a, b))
                                              : hn::SumOfLanes(Tag(), hn::Add(a, b));
      return hn::Set(One(), hn::GetLane(all));
    };
    totals = {joined(even.first, odd.first), joined(even.second, odd.second),
              joined(even.third, odd.third)};
  }
  for (; k < row.size(); ++k) measure_columns<Traits>(One(), &row[k], prototype + k, totals);
  if (known == 0) return missing_value;
  const auto all_over_known = hn::Set(
      One(),
      known == row.size() ? 1 : static_cast<Number>(row.size()) / static_cast<Number>(known));
  return hn::GetLane(Traits::distance(totals, all_over_known));
}

constexpr std::size_t strip_vectors = 2;
constexpr std::size_t strip_units = strip_vectors * double_lanes;
constexpr std::size_t tile_rows = 4;
constexpr std::size_t batch_rows = 8 * tile_rows;

// Rows in double. A missing value is 0 in `values` and in `known`, which is 1 elsewhere.
struct Batch {
  Batch(const Samples& samples, std::size_t first, std::size_t count)
      : values(divide_up(count, tile_rows) * tile_rows, samples.columns()),
        known(samples.has_missing() ? values.rows() : 0, samples.columns()) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<const float> row = samples.row(first + i);
      std::ranges::transform(row, values.row(i).begin(),
                             [](float x) { return std::isnan(x) ? 0 : x; });
      all_over_known[i] = 1;
      if (!samples.has_missing()) continue;
      std::ranges::transform(row, known.row(i).begin(), [](float x) { return !std::isnan(x); });
      all_over_known[i] = static_cast<double>(row.size()) / static_cast<double>(known_columns(row));
    }
  }

  Matrix<double> values;
  Matrix<double> known;
  double all_over_known[batch_rows] = {};
};

template <class Traits, bool masked>
HWY_INLINE void measure_tile(const Batch& batch, std::size_t first, const double* strip,
                             double (&found)[tile_rows][strip_units]) {
  Totals<DoubleTag> totals[tile_rows][strip_vectors];
  TESSOM_UNROLL for (auto& of_row : totals) {
    TESSOM_UNROLL for (auto& each : of_row) each = no_totals(doubles);
  }
  for (std::size_t k = 0; k < batch.values.columns(); ++k) {
    TESSOM_UNROLL for (std::size_t r = 0; r < tile_rows; ++r) {
      TESSOM_UNROLL for (std::size_t v = 0; v < strip_vectors; ++v) {
        Doubles w = hn::LoadU(doubles, strip + k * strip_units + v * double_lanes);
        if constexpr (masked) w = hn::Mul(w, hn::Set(doubles, batch.known(first + r, k)));
        Traits::measure(totals[r][v], hn::Set(doubles, batch.values(first + r, k)), w);
      }
    }
  }
  TESSOM_UNROLL for (std::size_t r = 0; r < tile_rows; ++r) {
    const Doubles all_over_known = hn::Set(doubles, batch.all_over_known[first + r]);
    TESSOM_UNROLL for (std::size_t v = 0; v < strip_vectors; ++v) {
      hn::StoreU(Traits::distance(totals[r][v], all_over_known), doubles,
                 found[r] + v * double_lanes);
    }
  }
}

template <class Traits, bool masked>
void measure_batch(const Samples& samples, std::size_t first, std::size_t count,
                   const Matrix<double>& strips, Matrix<double>& all) {
  const Batch batch(samples, first, count);
  for (std::size_t unit = 0; unit < all.columns(); unit += strip_units) {
    const std::size_t units = std::min(strip_units, all.columns() - unit);
    for (std::size_t i = 0; i < count; i += tile_rows) {
      double found[tile_rows][strip_units];
      measure_tile<Traits, masked>(batch, i, strips.row(unit / strip_units).data(), found);
      for (std::size_t r = 0; r < std::min(tile_rows, count - i); ++r) {
        double* const to = &all(first + i + r, unit);
        // A copy of a fixed size needs no call.
        units == strip_units ? std::copy_n(found[r], strip_units, to)
                             : std::copy_n(found[r], units, to);
      }
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (std::isinf(batch.all_over_known[i])) std::ranges::fill(all.row(first + i), missing_value);
  }
}

}  // namespace

double distance(Metric metric, std::span<const float> row, std::span<const float> prototype) {
  return with_traits(metric, [&]<class Traits>(Traits /*tag*/) HWY_ATTR {
    return pair_distance<Traits>(row, count_known(row), prototype.data());
  });
}

void measure_lists(Metric metric, const Samples& samples, const Prototypes& prototypes,
                   UnitLists units, double* next) {
  with_traits(metric, [&]<class Traits>(Traits /*tag*/) HWY_ATTR {
    for (std::size_t row = 0; row < units.size(); ++row) {
      const unsigned known = count_known(samples.row(row));
      for (const Unit unit : units[row]) {
        *next++ = pair_distance<Traits>(samples.row(row), known, prototypes.row(unit).data());
      }
    }
  });
}

void measure_races(Metric metric, const Samples& samples, const Prototypes& prototypes,
                   std::span<const Unit> fields, std::span<RivalRace> races) {
  with_traits(metric, [&]<class Traits>(Traits /*tag*/) HWY_ATTR {
    // A float would lose the digits of a small angle.
    using Tag = std::conditional_t<Traits::facts.is_angle, DoubleTag, FloatTag>;
    const auto columns = static_cast<unsigned>(samples.columns());
    for (std::size_t row = 0, next = 0; row < races.size(); ++row) {
      RivalRace& race = races[row];
      if (next == race.field_end) continue;
      const std::span<const float> values = samples.row(row);
      const unsigned known = samples.has_missing() ? count_known(values) : columns;
      const auto to = [&](Unit unit) HWY_ATTR {
        return pair_distance<Traits, Tag>(values, known, prototypes.row(unit).data());
      };
      race.to_runner_up = to(race.runner_up);
      for (race.rival = fields[next]; next < race.field_end; ++next) {
        const double found = to(fields[next]);
        race.rival = found < race.to_rival ? fields[next] : race.rival;
        race.to_rival = std::min(race.to_rival, found);
      }
      race.apart = pair_distance<Traits, Tag>(prototypes.row(race.rival), columns,
                                              prototypes.row(race.runner_up).data());
    }
  });
}

// Each row of the result holds a few units, column by column.
Matrix<double> strips_of(const Prototypes& prototypes) {
  Matrix<double> strips(divide_up(prototypes.rows(), strip_units),
                        prototypes.columns() * strip_units);
  for (std::size_t unit = 0; unit < prototypes.rows(); ++unit) {
    for (std::size_t k = 0; k < prototypes.columns(); ++k) {
      strips(unit / strip_units, k * strip_units + unit % strip_units) = prototypes(unit, k);
    }
  }
  return strips;
}

void measure_rows(Metric metric, const Samples& samples, std::size_t first, std::size_t last,
                  const Matrix<double>& strips, Matrix<double>& all) {
  for (; first < last; first += batch_rows) {
    const std::size_t count = std::min(batch_rows, last - first);
    with_traits(metric, [&]<class Traits>(Traits /*tag*/) HWY_ATTR {
      samples.has_missing() ? measure_batch<Traits, true>(samples, first, count, strips, all)
                            : measure_batch<Traits, false>(samples, first, count, strips, all);
    });
  }
}

MetricFacts facts_of(Metric metric) {
  return with_traits(metric, [](auto traits) { return traits.facts; });
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(distance);
HWY_EXPORT(measure_lists);
HWY_EXPORT(measure_races);
HWY_EXPORT(strips_of);
HWY_EXPORT(measure_rows);
HWY_EXPORT(facts_of);
HWY_EXPORT(nearest_points);

double distance(Metric metric, std::span<const float> row, std::span<const float> prototype) {
  return HWY_DYNAMIC_DISPATCH(distance)(metric, row, prototype);
}

std::vector<double> distances_to(const Samples& samples, const Prototypes& prototypes,
                                 UnitLists units, Metric metric) {
  std::size_t count = 0;
  for (const std::span<const Unit> list : units) count += list.size();
  std::vector<double> distances(count);
  HWY_DYNAMIC_DISPATCH(measure_lists)(metric, samples, prototypes, units, distances.data());
  return distances;
}

void measure_races(Metric metric, const Samples& samples, const Prototypes& prototypes,
                   std::span<const Unit> fields, std::span<RivalRace> races) {
  HWY_DYNAMIC_DISPATCH(measure_races)(metric, samples, prototypes, fields, races);
}

DistanceTable::DistanceTable(const Prototypes& prototypes, Metric metric)
    : metric_(metric),
      units_(prototypes.rows()),
      strips_(HWY_DYNAMIC_DISPATCH(strips_of)(prototypes)) {}

Matrix<double> DistanceTable::from(const Samples& samples, std::size_t threads) const {
  auto all = Matrix<double>::unfilled(samples.rows(), units_);
  // Threads that write to the same huge page wait for each other while the system clears it.
  const std::size_t by_pages = std::min((std::size_t{1} << 19U) / (units_ + 1), all.rows() / 16);
  const std::size_t grain = std::max(by_pages, grain_for(strips_.values().size() / 4));
  parallel_for(all.rows(), divide_up(grain, 32) * 32, threads, [&](auto first, auto last) {
    HWY_DYNAMIC_DISPATCH(measure_rows)(metric_, samples, first, last, strips_, all);
  });
  return all;
}

MetricFacts facts_of(Metric metric) {
  return HWY_DYNAMIC_DISPATCH(facts_of)(metric);
}

Matrix<std::uint32_t> nearest_points(const Matrix<float>& points, std::span<const PointRun> runs,
                                     PointRun own, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(nearest_points)(points, runs, own, count);
}

}  // namespace tessom
#endif
