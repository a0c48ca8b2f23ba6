#include "tessom/core/json.h"

#include "tessom/core/fail.h"

namespace tessom {

Json parse_json(std::string_view text) {
  constexpr int deepest = 100;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > deepest) fail("the limit for nesting is {}", deepest);
  }
  return Json::parse(text);
}

}  // namespace tessom
