// Text in any encoding to UTF-8, by iconv.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace tessom {

class Decoder {
 public:
  // Throws for an encoding that iconv does not know.
  explicit Decoder(const std::string& encoding);
  Decoder(Decoder&& other) noexcept;
  Decoder& operator=(Decoder&& other) noexcept;
  ~Decoder();

  // Moves whole characters from the front of `bytes` to the end of `text`. Returns false if it
  // stopped at bytes that are not a character. Unless these are the last, they may end inside one.
  bool decode(std::string_view& bytes, std::string& text, bool are_last);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

bool is_utf8(std::string_view bytes);

}  // namespace tessom
