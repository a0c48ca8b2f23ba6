#include "tessom/table/fcs/keywords.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "tessom/core/decoder.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

// Only since FCS 3.1 must the text be UTF-8.
std::string keyword_as_utf8(const std::string& bytes) {
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 128; };
  if (std::ranges::all_of(bytes, is_ascii) || is_utf8(bytes)) return bytes;
  std::string_view latin = bytes;
  std::string text;
  Decoder("ISO-8859-1").decode(latin, text, true);
  return text;
}

// Takes a value and its delimiter off `rest`. A doubled delimiter stands for itself.
std::string take_keyword_value(std::string_view& rest, char delimiter) {
  std::string value;
  // Some instruments write empty values, which then look like a doubled delimiter after the key.
  const bool is_empty = std::min(rest.find_first_not_of(delimiter), rest.size()) == 1;
  while (!rest.empty()) {
    const char next = rest.front();
    rest.remove_prefix(1);
    if (next == delimiter) {
      if (is_empty || !rest.starts_with(delimiter)) break;
      rest.remove_prefix(1);
    }
    value += next;
  }
  return value;
}

}  // namespace

void Keywords::add_segment(std::string_view segment) {
  if (segment.empty()) return;
  const char delimiter = segment.front();
  segment.remove_prefix(1);
  // What follows the last delimiter is padding.
  for (std::size_t end = 0; (end = segment.find(delimiter)) != std::string_view::npos;) {
    const std::string key = keyword_as_utf8(std::string(trimmed(segment.substr(0, end))));
    segment.remove_prefix(end + 1);
    const std::string value = keyword_as_utf8(take_keyword_value(segment, delimiter));
    if (key.empty()) continue;
    const auto [entry, is_new] = entries_.try_emplace(folded(key), Entry{all_.size()});
    if (is_new) all_.push_back({key, value});
    if (trimmed(all_[entry->second.index].value) != trimmed(value)) {
      entry->second.other_value = value;
    }
  }
}

std::string Keywords::text(std::string_view key) const {
  const auto found = entries_.find(folded(key));
  if (found == entries_.end()) return "";
  const auto& [index, other_value] = found->second;
  if (other_value) {
    fail("it gives {} twice, as {} and as {}", key, quote(all_[index].value), quote(*other_value));
  }
  return std::string(trimmed(all_[index].value));
}

std::optional<std::size_t> Keywords::count(std::string_view key) const {
  const std::string value = text(key);
  const std::optional<std::size_t> parsed = parse_count(value);
  if (!parsed && !value.empty()) fail("its {} is {}, which is not a count", key, quote(value));
  return parsed;
}

std::optional<double> Keywords::number(std::string_view key) const {
  const std::string value = text(key);
  if (value.empty()) return std::nullopt;
  const double parsed = parse_number(value).value_or(HUGE_VAL);
  if (!std::isfinite(parsed)) fail("its {} is {}, which is not a number", key, quote(value));
  return parsed;
}

std::string channel_key(std::size_t channel, std::string_view suffix) {
  return fmt::format("$P{}{}", channel + 1, suffix);
}

std::string text_segment(const std::vector<Keyword>& keywords) {
  std::string all;
  for (const auto& [key, value] : keywords) all += key + value;
  // Readers differ over doubled delimiters, so one that is not in the text is best.
  const std::string_view choices = "|/\f\x1E\x1F";
  const std::size_t unused = choices.find_first_not_of(all);
  const std::string delimiter(1, choices[std::min(unused, choices.size() - 1)]);
  std::string segment = delimiter;
  for (const Keyword& keyword : keywords) {
    if (keyword.value.empty()) continue;
    for (std::string word : {keyword.key, keyword.value}) {
      replace_all(word, delimiter, delimiter + delimiter);
      segment += word + delimiter;
    }
  }
  return segment;
}

}  // namespace tessom
