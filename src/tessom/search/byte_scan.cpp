#include "tessom/search/byte_scan.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/byte_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t chunk = 64;  // A bit for each of these bytes fills a word.
constexpr hn::CappedTag<std::int8_t, chunk> bytes;
constexpr std::size_t byte_lanes = hn::MaxLanes(bytes);
using Bytes = hn::Vec<decltype(bytes)>;

// The chunk at `first`. If the text ends sooner, it is a copy that ends in `filler`.
HWY_INLINE const std::int8_t* chunk_at(std::string_view text, std::size_t first, char filler,
                                       std::int8_t (&copy)[chunk]) {
  if (first + chunk <= text.size()) return reinterpret_cast<const std::int8_t*>(&text[first]);
  std::memset(copy, filler, chunk);
  std::memcpy(copy, &text[first], text.size() - first);
  return copy;
}

HWY_INLINE auto is(Bytes values, char c) {
  return hn::Eq(values, hn::Set(bytes, static_cast<std::int8_t>(c)));
}

template <class Test>
HWY_INLINE std::uint64_t bits_where(const std::int8_t* start, const Test& test) {
  static_assert(byte_lanes == 1 || std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  TESSOM_UNROLL for (std::size_t first = 0; first < chunk; first += byte_lanes) {
    std::uint8_t stored[8] = {};
    hn::StoreMaskBits(bytes, test(hn::LoadU(bytes, start + first)), stored);
    bits |= (byte_lanes == 1 ? stored[0] : std::bit_cast<std::uint64_t>(stored)) << first;
  }
  return bits;
}

}  // namespace

ByteSummary summarise(std::string_view text) {
  std::size_t line_feeds = 0;
  auto returns = hn::FirstN(bytes, 0);
  auto zeros = returns;
  Bytes least = hn::Zero(bytes);
  std::int8_t copy[chunk];
  for (std::size_t first = 0; first < text.size(); first += chunk) {
    const std::int8_t* const start = chunk_at(text, first, ' ', copy);
    TESSOM_UNROLL for (std::size_t i = 0; i < chunk; i += byte_lanes) {
      const Bytes values = hn::LoadU(bytes, start + i);
      line_feeds += hn::CountTrue(bytes, is(values, '\n'));
      returns = hn::Or(returns, is(values, '\r'));
      zeros = hn::Or(zeros, is(values, '\0'));
      least = hn::Min(least, values);
    }
  }
  return {line_feeds, !hn::AllFalse(bytes, returns), !hn::AllFalse(bytes, zeros),
          hn::AllTrue(bytes, is(least, '\0'))};
}

void find_plain_fields(std::string_view text, char delimiter, PlainFields& fields) {
  text = text.substr(0, PlainFields::most_bytes);
  std::uint32_t* end = fields.ends.data();
  std::uint64_t padding = 0;
  bool ends_line = false;
  std::int8_t copy[chunk];
  for (std::uint32_t first = 0; first < text.size(); first += chunk) {
    const std::int8_t* const start = chunk_at(text, first, '"', copy);
    const std::uint64_t stops =
        bits_where(start, [](Bytes x) HWY_ATTR { return hn::Or(is(x, '\n'), is(x, '"')); });
    const std::uint64_t before_stop = ~stops & (stops - 1);
    std::uint64_t ends =
        before_stop & bits_where(start, [&](Bytes x) HWY_ATTR { return is(x, delimiter); });
    padding |= before_stop & ~ends &
               bits_where(start, [](Bytes x) HWY_ATTR { return hn::Lt(x, hn::Set(bytes, '!')); });
    if (stops != 0 && start[std::countr_zero(stops)] == '\n') {
      ends |= before_stop + 1;
      ends_line = true;
    }
    // A loop that stopped at the last bit would be mispredicted.
    std::uint32_t* const last = end + hwy::PopCount(ends);
    for (; end < last; end += 8) {
      TESSOM_UNROLL for (std::size_t i = 0; i < 8; ++i) {
        end[i] = first + static_cast<std::uint32_t>(std::countr_zero(ends));
        ends &= ends - 1;
      }
    }
    end = last;
    if (stops != 0) break;
  }
  fields.count = static_cast<std::size_t>(end - fields.ends.data());
  fields.ends_line = ends_line;
  fields.may_be_padded = padding != 0;
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(summarise);
HWY_EXPORT(find_plain_fields);

ByteSummary summarise(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(summarise)(text);
}

void find_plain_fields(std::string_view text, char delimiter, PlainFields& fields) {
  HWY_DYNAMIC_DISPATCH(find_plain_fields)(text, delimiter, fields);
}

}  // namespace tessom
#endif
