#include "tessom/core/diagnostic.h"

#include <algorithm>

namespace tessom {
namespace {

constexpr std::string_view opening = "⟦";
constexpr std::string_view closing = "⟧";

}  // namespace

std::string option_name(std::string_view id) {
  return std::string(opening).append(id).append(closing);
}

std::string styled(std::string_view text, const OptionStyle& style) {
  std::string result;
  while (style) {
    const std::size_t start = text.find(opening);
    const std::size_t end = text.find(closing, start);
    if (end == std::string_view::npos) break;
    const std::string_view inside = text.substr(0, end).substr(start + opening.size());
    const std::string_view id = inside.substr(0, inside.find('='));
    result += text.substr(0, start);
    result += style(id, inside.substr(std::min(id.size() + 1, inside.size())));
    text.remove_prefix(end + closing.size());
  }
  return result.append(text);
}

}  // namespace tessom
