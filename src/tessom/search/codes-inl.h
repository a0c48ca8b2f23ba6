// Vectors as 16-bit integers, whose products take half as long as those of floats.
#if defined(TESSOM_SEARCH_CODES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_CODES_INL_H
#undef TESSOM_SEARCH_CODES_INL_H
#else
#define TESSOM_SEARCH_CODES_INL_H
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "tessom/search/lanes-inl.h"
#include "tessom/search/screen.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

inline constexpr hn::RebindToSigned<FloatTag> integers;
using Integers = Sized<decltype(integers)>;

inline constexpr std::size_t panel_vectors = panel_width / lanes;
inline constexpr std::size_t tile_rows = std::max<std::size_t>(8 / panel_vectors, 1);

// Of a padded vector, and never 0.
HWY_INLINE float length_of(std::span<const float> vector) {
  Floats squares[panel_vectors];
  TESSOM_UNROLL for (Floats& square : squares) square = hn::Zero(floats);
  for (std::size_t k = 0; k < vector.size(); k += panel_width) {
    TESSOM_UNROLL for (std::size_t v = 0; v < panel_vectors; ++v) {
      squares[v] = add_square(squares[v], hn::LoadU(floats, &vector[k + v * lanes]));
    }
  }
  for (std::size_t v = 1; v < panel_vectors; ++v) squares[0] = hn::Add(squares[0], squares[v]);
  return std::sqrt(sum_of(squares[0]) + least_square);
}

// Rounds a padded vector to integers, and returns its length.
HWY_INLINE float encode(std::span<const float> vector, std::int16_t* code) {
  const hn::Rebind<std::int16_t, FloatTag> shorts;
  const float length = length_of(vector);
  const Floats scale = hn::Set(floats, code_length / length);
  for (std::size_t k = 0; k < vector.size(); k += lanes) {
    const Floats scaled = hn::Mul(hn::LoadU(floats, &vector[k]), scale);
    hn::StoreU(hn::DemoteTo(shorts, hn::NearestInt(scaled)), shorts, code + k);
  }
  return length;
}

// How far that rounding can move a vector of length 1.
inline float code_error(std::size_t width) {
  return std::sqrt(static_cast<float>(width)) / (2 * code_length) + sum_rounding(width / lanes);
}

// The products of pairs of 16-bit numbers, added up in 32 bits.
struct PairSums {
  HWY_INLINE PairSums() {}  // NOLINT(modernize-use-equals-default): as for Sums.
  HWY_INLINE PairSums(Integers a, Integers b) : first(a), second(b) {}

  Integers first;
  Integers second;

  HWY_INLINE void add(Integers a, Integers b) {
#if HWY_TARGET == HWY_SCALAR
    const auto x = std::bit_cast<std::array<std::int16_t, 2>>(hn::GetLane(a));
    const auto y = std::bit_cast<std::array<std::int16_t, 2>>(hn::GetLane(b));
    first = hn::Add(first, hn::Set(integers, x[0] * y[0] + x[1] * y[1]));
#else
    const hn::Repartition<std::int16_t, FloatTag> shorts;
    hn::Vec<decltype(integers)> odd = second;  // It is taken by reference, so it cannot be Sized.
    first = hn::ReorderWidenMulAccumulate(integers, hn::BitCast(shorts, a), hn::BitCast(shorts, b),
                                          first, odd);
    second = odd;
#endif
  }
  HWY_INLINE Integers total() const {
    return hn::RearrangeToOddPlusEven(first, second);
  }
};

// Calls `finish(row, place in the panel, products)` for some rows of codes, from `first` on.
template <std::size_t rows, class Finish>
HWY_INLINE void multiply_panel(const Matrix<std::int16_t>& codes, std::size_t first,
                               std::span<const std::int32_t> panel, const Finish& finish) {
  const std::int16_t* const left = codes.row(first).data();
  const std::size_t step = codes.columns();
  PairSums sums[rows][panel_vectors];
  TESSOM_UNROLL for (auto& of_row : sums) {
    TESSOM_UNROLL for (PairSums& sum : of_row) sum = {hn::Zero(integers), hn::Zero(integers)};
  }
  const std::size_t pairs = panel.size() / panel_width;
#pragma GCC unroll 2
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    TESSOM_UNROLL for (std::size_t r = 0; r < rows; ++r) {
      std::int32_t two = 0;
      std::memcpy(&two, left + r * step + 2 * pair, sizeof two);
      TESSOM_UNROLL for (std::size_t v = 0; v < panel_vectors; ++v) {
        sums[r][v].add(hn::Set(integers, two),
                       hn::LoadU(integers, &panel[pair * panel_width + v * lanes]));
      }
    }
  }
  TESSOM_UNROLL for (std::size_t r = 0; r < rows; ++r) {
    TESSOM_UNROLL for (std::size_t v = 0; v < panel_vectors; ++v) {
      finish(first + r, v * lanes, hn::ConvertTo(floats, sums[r][v].total()));
    }
  }
}

// Calls `finish(row, place among the panels, products)` for at least the first `rows` codes.
template <class Finish>
HWY_INLINE void multiply(const Matrix<std::int16_t>& codes, std::size_t rows, const Panels& panels,
                         const Finish& finish) {
  for (std::size_t index = 0; index < panels.rows(); ++index) {
    for (std::size_t first = 0; first < rows; first += tile_rows) {
      multiply_panel<tile_rows>(codes, first, panels.row(index),
                                [&](std::size_t row, std::size_t at, Floats products)
                                    HWY_ATTR { finish(row, index * panel_width + at, products); });
    }
  }
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
