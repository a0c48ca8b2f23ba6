// What the kernels share, compiled once for each instruction set.
#if defined(TESSOM_SEARCH_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_LANES_INL_H
#undef TESSOM_SEARCH_LANES_INL_H
#else
#define TESSOM_SEARCH_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

#include "tessom/search/metric.h"
#include "tessom/search/sized-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using Floats = Sized<FloatTag>;
inline constexpr FloatTag floats;
inline constexpr std::size_t lanes = hn::MaxLanes(floats);
inline constexpr float infinity = std::numeric_limits<float>::infinity();

using DoubleTag = hn::CappedTag<double, 8>;
inline constexpr DoubleTag doubles;
inline constexpr std::size_t double_lanes = hn::MaxLanes(doubles);

// Below this, a sum of squares may have lost digits to underflow.
inline constexpr float least_square = 1e-30F;

HWY_INLINE Floats add_square(Floats sum, Floats value) {
  return hn::MulAdd(value, value, sum);
}

// 1/|w| from |w|², or 0 for a zero vector.
HWY_INLINE Floats inverse_length(Floats square) {
  return hn::IfThenElseZero(hn::Lt(hn::Zero(floats), square),
                            hn::Div(hn::Set(floats, 1), hn::Sqrt(square)));
}

// A zero vector is at right angles to everything: 2 away when squared, of which the row gives 1.
HWY_INLINE Floats cosine_start(Floats inverse) {
  return hn::IfThenElseZero(hn::Eq(inverse, hn::Zero(floats)), hn::Set(floats, 1));
}

HWY_INLINE float sum_of(Floats vector) {
  return hn::GetLane(hn::SumOfLanes(floats, vector));
}

// A bit for each lane.
HWY_INLINE std::uint64_t bits_of(hn::Mask<FloatTag> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(floats, mask, bytes);
  return lanes > 8 ? bytes[0] | std::uint64_t{bytes[1]} << 8U : bytes[0];
}

inline float inverse_length(std::span<const float> row) {
  double square = 0;
  for (const float x : row) square += std::isnan(x) ? 0 : double{x} * x;
  return square > std::numeric_limits<float>::min() ? static_cast<float>(1 / std::sqrt(square)) : 0;
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
