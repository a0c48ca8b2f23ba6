#include "tessom/search/vector_math.h"

#include <algorithm>

#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/vector_math.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> doubles;
constexpr std::size_t double_lanes = hn::MaxLanes(doubles);

HWY_INLINE void decay_vector(double* values, double rate, double limit) {
  const auto x = hn::LoadU(doubles, values);
  const auto beyond = hn::Gt(x, hn::Set(doubles, limit));
  auto result = hn::Zero(doubles);
  if (!hn::AllTrue(doubles, beyond)) {
    const auto power = hn::Mul(hn::IfThenZeroElse(beyond, x), hn::Set(doubles, -rate));
    result = hn::IfThenZeroElse(beyond, hn::Exp(doubles, power));
  }
  hn::StoreU(result, doubles, values);
}

using Terms = std::span<const Indexed<const double>>;

// Where a row has no room for the last vector, that steps back and overlaps the one before it.
template <std::size_t count, std::size_t vectors, class Tag>
HWY_INLINE void blend_tile(Tag tag, const double* weights, Terms terms, const Indexed<double>* sums,
                           std::size_t first, std::size_t width) {
  std::size_t at[vectors];
  hn::Vec<Tag> totals[count][vectors];
  TESSOM_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
    at[v] = std::min(first + v * hn::Lanes(tag), width - hn::Lanes(tag));
    TESSOM_UNROLL for (auto& of_sum : totals) of_sum[v] = hn::Zero(tag);
  }
  for (const auto& term : terms) {
    hn::Vec<Tag> values[vectors];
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

}  // namespace

void decay(std::span<double> values, double rate, double limit) {
  std::size_t first = 0;
  for (; first + double_lanes <= values.size(); first += double_lanes) {
    decay_vector(values.data() + first, rate, limit);
  }
  const std::span<double> rest = values.subspan(first);
  if (rest.empty()) return;
  double padded[double_lanes] = {};
  std::ranges::copy(rest, padded);
  decay_vector(padded, rate, limit);
  std::copy_n(padded, rest.size(), rest.begin());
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

HWY_EXPORT(decay);
HWY_EXPORT(blend);
HWY_EXPORT(target_name);

void decay(std::span<double> values, double rate, double limit) {
  HWY_DYNAMIC_DISPATCH(decay)(values, rate, limit);
}

void blend(std::span<const double> weights, std::span<const Indexed<const double>> terms,
           std::span<const Indexed<double>> sums, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(blend)(weights, terms, sums, width);
}

std::string_view simd_target() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace tessom
#endif
