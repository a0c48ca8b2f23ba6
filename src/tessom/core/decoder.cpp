#include "tessom/core/decoder.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <utility>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

// The stretches of eight bytes that are not all ASCII, each with the stretch after it. These are
// valid UTF-8 exactly if the text is, and iconv is slow.
std::string beyond_ascii(std::string_view text) {
  constexpr std::size_t stretch = sizeof(std::uint64_t);
  std::string kept;
  bool keeps_next = false;
  for (; text.size() >= stretch; text.remove_prefix(stretch)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), stretch);
    const bool is_beyond = (word & 0x8080808080808080U) != 0;
    if (std::exchange(keeps_next, is_beyond) || is_beyond) kept += text.substr(0, stretch);
  }
  return kept += text;
}

}  // namespace

struct Decoder::State {
  explicit State(const std::string& encoding)
      : converter(iconv_open("UTF-8", encoding.c_str())),
        undefined(folded(encoding) == "windows-1252" ? "\x81\x8D\x8F\x90\x9D" : "") {
    if (reinterpret_cast<std::intptr_t>(converter) != -1) return;
    fail(
        "⟦encoding⟧ cannot be {}; try utf-8, utf-16 or windows-1252, or any other that iconv knows",
        quote(encoding));
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { iconv_close(converter); }

  iconv_t converter;
  // Windows takes these for letters, but they are the sign that a file is in another encoding.
  std::string_view undefined;
};

Decoder::Decoder(const std::string& encoding) : state_(std::make_unique<State>(encoding)) {}
Decoder::Decoder(Decoder&& other) noexcept = default;
Decoder& Decoder::operator=(Decoder&& other) noexcept = default;
Decoder::~Decoder() = default;

bool Decoder::decode(std::string_view& bytes, std::string& text, bool are_last) {
  std::string decoded(4 * bytes.size() + 16, '\0');
  char* out = decoded.data();
  std::size_t room = decoded.size();
  char* in = const_cast<char*>(bytes.data());
  std::size_t defined = bytes.size();
  for (const char byte : state_->undefined) defined = std::min(defined, bytes.find(byte));
  std::size_t left = defined;
  if (left > 0) iconv(state_->converter, &in, &left, &out, &room);
  const bool is_cut = left > 0 && errno == EINVAL && !are_last;
  bytes.remove_prefix(defined - left);
  // Some decoders hold a letter back, in case an accent follows.
  if (are_last) iconv(state_->converter, nullptr, nullptr, &out, &room);
  text.append(decoded.data(), out);
  return bytes.empty() || is_cut;
}

bool is_utf8(std::string_view bytes) {
  const std::string doubtful = beyond_ascii(bytes);
  std::string_view left = doubtful;
  std::string decoded;
  return Decoder("UTF-8").decode(left, decoded, true) && decoded == doubtful;
}

}  // namespace tessom
