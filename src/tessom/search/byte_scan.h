// The vectorised searches of text that reading a table needs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tessom {

struct ByteSummary {
  std::size_t line_feeds = 0;
  bool has_return = false;
  bool has_zero = false;
  bool is_ascii = true;
};

ByteSummary summarise(std::string_view text);

// The fields of a line that end before its first quote, and within `most_bytes`.
struct PlainFields {
  static constexpr std::size_t most_bytes = 2048;

  std::size_t count = 0;
  bool ends_line = false;
  bool may_be_padded = false;  // Some byte is a space, a control character or beyond ASCII.
  // Where the delimiter or line feed after each is. They are written eight at a time.
  std::array<std::uint32_t, most_bytes + 8> ends = {};
};

void find_plain_fields(std::string_view text, char delimiter, PlainFields& fields);

}  // namespace tessom
