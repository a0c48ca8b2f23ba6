#include "tessom/search/vector_math.h"

#include <algorithm>

#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/vector_math.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "tessom/search/sized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> doubles;
constexpr std::size_t double_lanes = hn::MaxLanes(doubles);

template <class Tag, class Number = hn::TFromD<Tag>>
HWY_INLINE hn::Vec<Tag> decayed(Tag tag, hn::Vec<Tag> x, Number rate, Number limit) {
  const auto beyond = hn::Gt(x, hn::Set(tag, limit));
  if (hn::AllTrue(tag, beyond)) return hn::Zero(tag);
  const auto power = hn::Mul(hn::IfThenZeroElse(beyond, x), hn::Set(tag, -rate));
  return hn::IfThenZeroElse(beyond, hn::Exp(tag, power));
}

HWY_INLINE void decay_vector(double* values, double rate, double limit) {
  hn::StoreU(decayed(doubles, hn::LoadU(doubles, values), rate, limit), doubles, values);
}

HWY_INLINE void asinh_vector(double* values, double cofactor) {
  const auto x = hn::Div(hn::LoadU(doubles, values), hn::Set(doubles, cofactor));
  const auto is_finite = hn::Lt(hn::Abs(x), hn::Set(doubles, HUGE_VAL));
  hn::StoreU(hn::IfThenElse(is_finite, hn::Asinh(doubles, x), x), doubles, values);
}

// Calls `change(first)` for each vector of the values. The last is padded.
template <class Change>
HWY_INLINE void change_vectors(std::span<double> values, const Change& change) {
  std::size_t first = 0;
  for (; first + double_lanes <= values.size(); first += double_lanes) {
    change(values.data() + first);
  }
  const std::span<double> rest = values.subspan(first);
  if (rest.empty()) return;
  double padded[double_lanes] = {};
  std::ranges::copy(rest, padded);
  change(padded);
  std::copy_n(padded, rest.size(), rest.begin());
}

template <class Number>
HWY_INLINE std::span<const Stretch> evaluate_bell(const Bell<Number>& bell,
                                                  std::span<const Stretch> stretches,
                                                  Number* scratch, Number* values) {
  const hn::CappedTag<Number, most_lanes> tag;
  const auto rate = static_cast<Number>(bell.falloff);
  const auto limit = static_cast<Number>(bell.depth / bell.falloff);
  const auto least = static_cast<Number>(bell.least);
  const auto set_factors = [&](std::span<const Number> squares, double peak, Number* to) HWY_ATTR {
    for (std::size_t i = 0; i < squares.size(); i += hn::Lanes(tag)) {
      const auto factor = decayed(tag, hn::LoadU(tag, &squares[i]), rate, limit);
      hn::StoreU(hn::Mul(factor, hn::Set(tag, static_cast<Number>(peak))), tag, to + i);
    }
  };
  Number* const along = scratch;
  Number* const across = scratch + bell.along.size();
  set_factors(bell.across, bell.peak, across);
  set_factors(bell.along, 1, along);

  const auto is_zero = [&](const Stretch& stretch) {
    return std::max(across[stretch.lines[0]], across[stretch.lines[1]]) < least;
  };
  while (stretches.size() > 1 && is_zero(stretches.front())) stretches = stretches.subspan(1);
  while (stretches.size() > 1 && is_zero(stretches.back())) {
    stretches = stretches.first(stretches.size() - 1);
  }
  for (const Stretch& stretch : stretches) {
    const auto odd = hn::Set(tag, across[stretch.lines[1]]);
    const auto both = hn::OddEven(odd, hn::Set(tag, across[stretch.lines[0]]));
    const Number* const from = along + stretch.place;
    Number* const to = values + stretch.first;
    for (std::size_t i = 0, size = stretch.size; i < size; i += hn::Lanes(tag)) {
      const auto factor = hn::Lanes(tag) == 1 && i % 2 == 1 ? odd : both;
      const auto value = hn::Mul(hn::LoadU(tag, from + i), factor);
      hn::StoreU(hn::IfThenZeroElse(hn::Lt(value, hn::Set(tag, least)), value), tag, to + i);
    }
  }
  return stretches;
}

using Terms = std::span<const Indexed<const double>>;

// Where a row has no room for the last vector, that steps back and overlaps the one before it.
template <std::size_t count, std::size_t vectors, class Tag>
HWY_INLINE void blend_tile(Tag tag, const double* weights, Terms terms, const Indexed<double>* sums,
                           std::size_t first, std::size_t width) {
  std::size_t at[vectors];
  Sized<Tag> totals[count][vectors];
  TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
    at[v] = std::min(first + v * hn::Lanes(tag), width - hn::Lanes(tag));
    TESSOM_UNROLL for (auto& of_sum : totals) of_sum[v] = hn::Zero(tag);
  }
  for (const auto& term : terms) {
    Sized<Tag> values[vectors];
    TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
      values[v] = hn::LoadU(tag, term.row + at[v]);
    }
    TESSOM_UNROLL for (std::size_t s = 0; s < count; ++s) {
      const auto weight = hn::Set(tag, (weights + sums[s].index)[term.index]);
      TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
        totals[s][v] = hn::MulAdd(weight, values[v], totals[s][v]);
      }
    }
  }
  TESSOM_UNROLL for (std::size_t s = 0; s < count; ++s) {
    TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
      hn::StoreU(totals[s][v], tag, sums[s].row + at[v]);
    }
  }
}

template <std::size_t count, class Tag>
HWY_INLINE void blend_sums(Tag tag, const double* weights, Terms terms, const Indexed<double>* sums,
                           std::size_t width) {
  const auto is_idle = [&](const Indexed<const double>& term) {
    return std::all_of(sums, sums + count,
                       [&](const auto& sum) { return weights[term.index + sum.index] == 0; });
  };
  while (!terms.empty() && is_idle(terms.front())) terms = terms.subspan(1);
  while (!terms.empty() && is_idle(terms.back())) terms = terms.first(terms.size() - 1);

  const std::size_t lanes = hn::Lanes(tag);
  std::size_t first = 0;
  for (; first + 2 * lanes < width; first += 3 * lanes) {
    blend_tile<count, 3>(tag, weights, terms, sums, first, width);
  }
  if (first + lanes < width) {
    blend_tile<count, 2>(tag, weights, terms, sums, first, width);
  } else if (first < width) {
    blend_tile<count, 1>(tag, weights, terms, sums, first, width);
  }
}

// Uses the widest vectors that fit in a row.
template <std::size_t lanes>
void blend_rows(const double* weights, Terms terms, std::span<const Indexed<double>> sums,
                std::size_t width) {
  if constexpr (lanes > 1) {
    if (width < lanes) return blend_rows<lanes / 2>(weights, terms, sums, width);
  }
  const hn::CappedTag<double, lanes> tag;
  std::size_t done = 0;
  for (; done + 4 <= sums.size(); done += 4) blend_sums<4>(tag, weights, terms, &sums[done], width);
  for (; done < sums.size(); ++done) blend_sums<1>(tag, weights, terms, &sums[done], width);
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> load_widened(Tag tag, const float* values) {
  return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), values));
}

// `change(tag, k, old values, weights)` gives the new values of the columns from k on. Returns the
// square of the move.
template <class Change>
HWY_INLINE double change_values(const MeanRow& row, const Change& change) {
  const bool has_one_weight = row.weights.size() == 1;
  if (has_one_weight && row.weights[0] < least_mean_weight) return 0;
  std::size_t k = 0;
  const auto in_steps = [&](auto tag) HWY_ATTR {
    const hn::Rebind<float, decltype(tag)> narrow;
    const auto least = hn::Set(tag, least_mean_weight);
    const auto shared = hn::Set(tag, row.weights[0]);
    auto squares = hn::Zero(tag);
    for (; k + hn::Lanes(tag) <= row.values.size(); k += hn::Lanes(tag)) {
      const auto old = load_widened(tag, &row.values[k]);
      const auto weight = has_one_weight ? shared : hn::LoadU(tag, &row.weights[k]);
      const auto found = change(tag, k, old, hn::Max(weight, least));
      const auto normal = hn::IfThenZeroElse(hn::Lt(hn::Abs(found), hn::Set(tag, 1e-30)), found);
      const auto kept = hn::IfThenElse(hn::Lt(weight, least), old, normal);
      squares = hn::MulAdd(hn::Sub(kept, old), hn::Sub(kept, old), squares);
      hn::StoreU(hn::DemoteTo(narrow, kept), narrow, &row.values[k]);
    }
    return hn::GetLane(hn::SumOfLanes(tag, squares));
  };
  const double of_vectors = in_steps(doubles);
  return of_vectors + in_steps(hn::CappedTag<double, 1>());
}

}  // namespace

void set_means(const MeanRow& row) {
  change_values(row, [&](auto tag, std::size_t k, auto /*old*/, auto weight)
                         HWY_ATTR { return hn::Div(hn::LoadU(tag, row.sums + k), weight); });
}

double add_means(const MeanRow& row, double rate, const float* least, const float* greatest) {
  // Unless values are missing, one division serves every column.
  const double shared_step = rate / std::max(row.weights[0], least_mean_weight);
  return change_values(row, [&](auto tag, std::size_t k, auto old, auto weight) HWY_ATTR {
    const auto step =
        row.weights.size() == 1 ? hn::Set(tag, shared_step) : hn::Div(hn::Set(tag, rate), weight);
    const auto moved = hn::Add(old, hn::Mul(step, hn::LoadU(tag, row.sums + k)));
    return hn::Min(hn::Max(moved, load_widened(tag, least + k)), load_widened(tag, greatest + k));
  });
}

void decay(std::span<double> values, double rate, double limit) {
  change_vectors(values, [&](double* first) HWY_ATTR { decay_vector(first, rate, limit); });
}

void take_asinh(std::span<double> values, double cofactor) {
  change_vectors(values, [&](double* first) HWY_ATTR { asinh_vector(first, cofactor); });
}

std::span<const Stretch> evaluate_floats(const Bell<float>& bell,
                                         std::span<const Stretch> stretches, float* scratch,
                                         float* values) {
  return evaluate_bell(bell, stretches, scratch, values);
}

std::span<const Stretch> evaluate_doubles(const Bell<double>& bell,
                                          std::span<const Stretch> stretches, double* scratch,
                                          double* values) {
  return evaluate_bell(bell, stretches, scratch, values);
}

void blend(std::span<const double> weights, Terms terms, std::span<const Indexed<double>> sums,
           std::size_t width) {
  blend_rows<double_lanes>(weights.data(), terms, sums, width);
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(set_means);
HWY_EXPORT(add_means);
HWY_EXPORT(decay);
HWY_EXPORT(take_asinh);
HWY_EXPORT(evaluate_floats);
HWY_EXPORT(evaluate_doubles);
HWY_EXPORT(blend);
HWY_EXPORT(target_name);

void decay(std::span<double> values, double rate, double limit) {
  HWY_DYNAMIC_DISPATCH(decay)(values, rate, limit);
}

void take_asinh(std::span<double> values, double cofactor) {
  HWY_DYNAMIC_DISPATCH(take_asinh)(values, cofactor);
}

std::span<const Stretch> evaluate(const Bell<float>& bell, std::span<const Stretch> stretches,
                                  float* scratch, float* values) {
  return HWY_DYNAMIC_DISPATCH(evaluate_floats)(bell, stretches, scratch, values);
}

std::span<const Stretch> evaluate(const Bell<double>& bell, std::span<const Stretch> stretches,
                                  double* scratch, double* values) {
  return HWY_DYNAMIC_DISPATCH(evaluate_doubles)(bell, stretches, scratch, values);
}

void blend(std::span<const double> weights, std::span<const Indexed<const double>> terms,
           std::span<const Indexed<double>> sums, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(blend)(weights, terms, sums, width);
}

void set_means(const MeanRow& row) {
  HWY_DYNAMIC_DISPATCH(set_means)(row);
}

double add_means(const MeanRow& row, double rate, const float* least, const float* greatest) {
  return HWY_DYNAMIC_DISPATCH(add_means)(row, rate, least, greatest);
}

std::string_view simd_target() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace tessom
#endif
