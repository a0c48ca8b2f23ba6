// Reads the commonest cells, digits with perhaps a minus and a point, sixteen characters at a time.
// A parser that takes one at a time mispredicts a branch wherever a run of digits ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tessom {

struct Digits {
  std::uint64_t value;  // As a whole number, without the sign and the point.
  std::uint32_t count;  // 0 if the text is anything else, or has over 19 digits.
  std::uint32_t point;  // Its place in the text, or the text's length if there is none.
};

// So many bytes after the last text are read, though they do not count.
inline constexpr std::size_t digits_overread = 16;

// For texts that lie one byte apart from `start` on, and end at `ends`. A CPU with no vectors gives
// each a count of 0.
void read_digits(const char* bytes, std::size_t start, std::span<const std::size_t> ends,
                 Digits* digits);

}  // namespace tessom
