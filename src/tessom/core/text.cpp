#include "tessom/core/text.h"
#include "tessom/core/os/process.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace tessom {

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string folded(std::string_view text) {
  std::string result(trimmed(text));
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.emplace_back(trimmed(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string changed;
  std::size_t done = 0;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    changed.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  if (done > 0) text = changed.append(text, done);
}

std::string abridged(const std::vector<std::string>& parts, std::size_t most) {
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(most, parts.size()); ++i) {
    shown.push_back(printable(parts[i]));
  }
  if (parts.size() <= most) return joined(shown);
  return fmt::format("{} and {} more", joined(shown), parts.size() - most);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string with_controls_escaped(std::string_view text) {
  std::string result;
  int to_come = 0;  // The bytes that the present character still lacks.
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    // U+0080 to U+009F are controls too, and so are such bytes by themselves.
    const bool is_high = byte >= 0x80U && byte < 0xA0U && (to_come == 0 || result.back() == '\xC2');
    if (is_high && to_come > 0) result.pop_back();
    if (is_high || byte == 0x7FU || (byte < 0x20U && c != '\n' && c != '\t')) {
      result += fmt::format("\\u{:04x}", byte);
    } else {
      result += c;
    }
    const int ones = std::countl_one(byte);
    to_come = std::max(ones == 1 ? to_come - 1 : ones - 1, 0);
  }
  return result;
}

std::string printable(std::string_view text, std::size_t most) {
  std::string result;
  std::size_t characters = 0;
  for (const char c : text) {
    const bool starts_character = (static_cast<unsigned char>(c) & 0xC0U) != 0x80U;
    if (starts_character && ++characters > most) return with_controls_escaped(result) + "...";
    result += c == '\n' || c == '\r' || c == '\t' ? ' ' : c;
  }
  return with_controls_escaped(result);
}

std::string quote(std::string_view text) {
  return fmt::format("'{}'", printable(text));
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           std::string_view("_-+=.,:/@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  return os::quoted_for_shell(word);
}

std::optional<double> parse_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(text.data(), end, value);
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  return value;
}

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::string format_number(double value) {
  return fmt::format("{}", value == 0 ? 0.0 : value);  // Never "-0".
}

std::string in_columns(const TextRows& rows, Align align) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  if (align == Align::left) widths.back() = 0;  // So that no line ends in spaces.
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) {
      text += align == Align::left ? fmt::format("  {:<{}}", row[i], widths[i])
                                   : fmt::format("  {:>{}}", row[i], widths[i]);
    }
    text += "\n";
  }
  return text;
}

}  // namespace tessom
