#include "tessom/search/digits.h"

#include <algorithm>
#include <array>
#include <bit>

#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/digits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void read_digits(const char* /*bytes*/, std::size_t /*start*/, std::span<const std::size_t> ends,
                 Digits* digits) {
  std::fill_n(digits, ends.size(), Digits{});
}

#else

namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t window = 16;
constexpr std::size_t most_digits = 19;  // That always fit in 64 bits.
constexpr hn::Full128<std::uint8_t> chars;
using Chars = hn::Vec<decltype(chars)>;

// For each length and place of the point: the shuffle that takes the point out, and moves the
// digits to the end of the window.
constexpr auto shuffles = [] {
  std::array<std::array<std::array<std::uint8_t, window>, window + 1>, window + 1> all = {};
  for (std::size_t size = 0; size <= window; ++size) {
    for (std::size_t point = 0; point <= size; ++point) {
      all[size][point].fill(0x80);
      for (std::size_t from = size, to = window; from-- > 0;) {
        if (from != point) all[size][point][--to] = static_cast<std::uint8_t>(from);
      }
    }
  }
  return all;
}();

HWY_INLINE Chars load_chars(const char* text) {
  return hn::LoadU(chars, reinterpret_cast<const std::uint8_t*>(text));
}

// A bit for each of the first `size` characters that is no digit.
HWY_INLINE std::uint32_t non_digits(Chars text, std::size_t size) {
  const hn::Full128<std::int8_t> tag;
  const auto from_least = hn::BitCast(tag, hn::Add(text, hn::Set(chars, 0x80 - '0')));
  std::array<std::uint8_t, 8> bits = {};
  hn::StoreMaskBits(tag, hn::Gt(from_least, hn::Set(tag, -0x80 + 9)), bits.data());
  return (bits[0] | bits[1] << 8U) & ((1U << size) - 1);
}

// Joins the digits in pairs, fours and eights. A minus counts as a 0 in front.
HWY_INLINE std::uint64_t value_of(Chars text, std::size_t size, std::size_t point) {
  const hn::Full128<std::uint16_t> u16;
  const hn::Full128<std::uint32_t> u32;
  const hn::Full128<std::uint64_t> u64;
  const Chars digits = hn::TableLookupBytesOr0(hn::SaturatedSub(text, hn::Set(chars, '0')),
                                               hn::LoadU(chars, shuffles[size][point].data()));
  const auto pairs =
      hn::ShiftRight<8>(hn::Mul(hn::BitCast(u16, digits), hn::Set(u16, 10 * 0x100 + 1)));
  const auto fours =
      hn::ShiftRight<16>(hn::Mul(hn::BitCast(u32, pairs), hn::Set(u32, 100 * 0x10000 + 1)));
  const auto eights = hn::Add(hn::MulEven(fours, hn::Set(u32, 10'000)),
                              hn::ShiftRight<32>(hn::BitCast(u64, fours)));
  return hn::GetLane(hn::Add(hn::MulEven(hn::BitCast(u32, eights), hn::Set(u32, 100'000'000)),
                             hn::Shuffle01(eights)));
}

HWY_INLINE Digits digits_in_window(const char* text, std::size_t size) {
  const Chars loaded = load_chars(text);
  const std::uint32_t minus = text[0] == '-' ? 1 : 0;
  const std::uint32_t others = non_digits(loaded, size) & ~minus;
  const auto point = static_cast<std::uint32_t>(std::countr_zero(others | 1U << size));
  const bool has_point = others != 0;
  // A point has a digit on each side.
  const bool is_plain =
      point > minus &&
      (!has_point || (others == 1U << point && text[point] == '.' && point + 1 < size));
  if (!is_plain) return {};
  return {value_of(loaded, size, point),
          static_cast<std::uint32_t>(size) - minus - (has_point ? 1 : 0), point};
}

// After the first window there may be only digits.
HWY_INLINE Digits digits_beyond_window(const char* text, std::size_t size) {
  static constexpr std::array<std::uint64_t, 6> powers = {1, 10, 100, 1000, 10'000, 100'000};
  const std::size_t more = size - window;
  const Digits first = digits_in_window(text, window);
  if (first.count == 0 || first.count + more > most_digits) return {};
  const Chars rest = load_chars(text + window);
  if (non_digits(rest, more) != 0) return {};
  return {first.value * powers[more] + value_of(rest, more, more),
          first.count + static_cast<std::uint32_t>(more),
          first.point == window ? static_cast<std::uint32_t>(size) : first.point};
}

}  // namespace

void read_digits(const char* bytes, std::size_t start, std::span<const std::size_t> ends,
                 Digits* digits) {
  for (const std::size_t end : ends) {
    const std::size_t size = end - start;
    *digits++ = size <= window ? digits_in_window(bytes + start, size)
                               : digits_beyond_window(bytes + start, size);
    start = end + 1;
  }
}

#endif

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(read_digits);

void read_digits(const char* bytes, std::size_t start, std::span<const std::size_t> ends,
                 Digits* digits) {
  HWY_DYNAMIC_DISPATCH(read_digits)(bytes, start, ends, digits);
}

}  // namespace tessom
#endif
