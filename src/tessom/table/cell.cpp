#include "tessom/table/cell.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <span>
#include <string>

#include "tessom/core/text.h"
#include "tessom/search/digits.h"
#include "tessom/table/date_format.h"
#include "tessom/table/dates.h"

namespace tessom {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t longest_dressed_number = 64;
constexpr std::array wide_spaces = {"\u00A0"sv, "\u202F"sv, "\u2009"sv};
constexpr std::array minus_signs = {"-"sv, "\u2212"sv, "\u2013"sv};
constexpr std::array plus_signs = {"+"sv};
constexpr std::array unit_signs = {"%"sv,  "$"sv,   "€"sv,   "£"sv,   "¥"sv,   "₹"sv,
                                   "₩"sv,  "₽"sv, "₺"sv,   "zł"sv,  "R$"sv,  "US$"sv,
                                   "Kč"sv, "USD"sv, "EUR"sv, "GBP"sv, "CHF"sv, "kr"sv};
constexpr std::array missing_words = {
    "na"sv,  "n/a"sv, "n.a."sv, "nan"sv,  "null"sv, "?"sv,     "."sv,    ".."sv,      "..."sv,
    "…"sv,   "-"sv,   "--"sv,   "–"sv,    "—"sv,    R"(\n)"sv, "#n/a"sv, "#div/0!"sv, "#null!"sv,
    "#nv"sv, "---"sv, "***"sv,  "<na>"sv, "−"sv,    ":"sv,     "*"sv};

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool all_digits(std::string_view text) {
  return std::ranges::all_of(text, is_digit);
}

template <class Signs>
bool take_prefix(std::string_view& text, const Signs& signs) {
  const auto sign = std::ranges::find_if(signs, [&](auto each) { return text.starts_with(each); });
  if (sign != signs.end()) text = trimmed(text.substr(sign->size()));
  return sign != signs.end();
}

template <class Signs>
bool take_suffix(std::string_view& text, const Signs& signs) {
  const auto sign = std::ranges::find_if(signs, [&](auto each) { return text.ends_with(each); });
  if (sign != signs.end()) text = trimmed(text.substr(0, text.size() - sign->size()));
  return sign != signs.end();
}

std::optional<double> parsed(std::string_view text, char decimal_mark) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.data(), end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  return value;
}

// Perhaps with hours, minutes and seconds.
[[gnu::noinline]] bool is_compact_date(std::string_view text) {
  const bool fits = text.size() == 8 || text.size() == 12 || text.size() == 14;
  if (!fits || (!text.starts_with("19") && !text.starts_with("20")) || !all_digits(text)) {
    return false;
  }
  const auto digits = static_cast<unsigned>(parse_count(text.substr(0, 8)).value_or(0));
  return std::chrono::year_month_day(std::chrono::year(static_cast<int>(digits / 10000)),
                                     std::chrono::month(digits / 100 % 100),
                                     std::chrono::day(digits % 100))
      .ok();
}

// The century is tried before the month's length and value, which vary from cell to cell.
bool is_month(std::string_view text, std::size_t point, double value) {
  if (point + 5 != text.size()) return false;
  const int century = 10 * (text[point + 1] - '0') + (text[point + 2] - '0');
  return (century == 19 || century == 20) && point <= 2 && value > 1 && value < 13 &&
         is_digit(text[0]) && all_digits(text.substr(point + 1));
}

// With no branch, since most numbers with two decimals could be either.
bool may_be_date(std::string_view text, std::size_t point, double value) {
  const std::size_t decimals = text.size() - point - 1;
  const auto is = [](bool condition) { return static_cast<unsigned>(condition); };
  const char first = text[std::min(point + 1, text.size() - 1)];
  const unsigned is_time = is(decimals == 2) & is(value >= 0) & is(value < 32) & is(first < '6');
  const unsigned is_year = is(decimals <= 2) & is(value >= 1900) & is(value < 2100);
  const char second = text[std::min(point + 2, text.size() - 1)];
  const unsigned is_week =
      is(decimals == 4) & is(value >= 1) & is(value < 54) & is(first == '2') & is(second == '0');
  return (is_time | is_year | is_week) != 0;
}

// The usual cell: digits, and at most one mark. That is at `at`, or else the text ends there.
Cell bare_number(std::string_view text, std::size_t at, char mark, double value) {
  const auto start = static_cast<std::size_t>(text[0] == '-');
  if (at == text.size()) {
    // One test, since a 0 and a lone digit cannot be foreseen.
    const int signs_of_code = static_cast<int>(text[0] == '0') + static_cast<int>(at > 1);
    if (at < 8 && signs_of_code < 2) return {Spelling::plain, value};
    if (is_compact_date(text)) return {Spelling::compact_date, value};
    const bool is_code = (text.size() > 15 || signs_of_code == 2) && all_digits(text);
    return {is_code ? Spelling::code : Spelling::plain, value};
  }
  // One test, since each half by itself cannot be foreseen.
  const int signs_of_padding = static_cast<int>(text[0] == '0') + static_cast<int>(at > 1);
  if (mark == '.' && signs_of_padding == 2) return {Spelling::padded, value};
  if (mark == '.' && at + 5 < text.size()) return {Spelling::point, value};
  if (mark == '.' && is_month(text, at, value)) return {Spelling::month, value};
  const bool could_group = at + 4 == text.size() && at > start && at - start <= 3 &&
                           text[start] != '0' && all_digits(text.substr(at + 1));
  if (!could_group && mark != '.') return {Spelling::comma, value};
  if (!could_group) {
    const int step = static_cast<int>(may_be_date(text, at, value));
    return {static_cast<Spelling>(static_cast<int>(Spelling::point) + step), value};
  }
  const double grouped = std::round(value * 1000);
  return mark == '.' ? Cell{Spelling::either_point, value, grouped}
                     : Cell{Spelling::either_comma, grouped, value};
}

Cell parsed_number(std::string_view text, char mark, double value) {
  if (std::isnan(value)) return {Spelling::missing_word};
  const auto at = static_cast<std::size_t>(std::ranges::find(text, mark) - text.begin());
  return bare_number(text, at, mark, value);
}

// Groups of three, or of two before the last as in India's 12,34,567, with one separator.
std::optional<double> grouped_number(std::string_view text, char mark) {
  const std::string_view whole = text.substr(0, text.find(mark));
  const std::size_t first = whole.find_first_of(".,' ");
  if (first == std::string_view::npos) return parsed(text, mark);
  const std::vector<std::string> groups = split(whole, whole[first]);
  if (first == 0 || first > 3 || whole[0] == '0' || groups.back().size() != 3) return std::nullopt;
  const std::size_t middle = whole[first] == ',' && groups[1].size() == 2 ? 2 : 3;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const bool is_middle = i > 0 && i + 1 < groups.size();
    if (!all_digits(groups[i]) || (is_middle && groups[i].size() != middle)) return std::nullopt;
  }
  return parsed(joined(groups, "").append(text.substr(whole.size())), mark);
}

// Takes off the signs of percent and currency, and returns the number's own sign.
double undress(std::string_view& text) {
  const bool has_unit = take_prefix(text, unit_signs) || take_suffix(text, unit_signs);
  bool negative = text.starts_with('(') && text.ends_with(')');  // As accountants write it.
  if (negative) {
    text = trimmed(text.substr(1, text.size() - 2));
  } else if (!take_prefix(text, plus_signs)) {
    negative = take_prefix(text, minus_signs);
  }
  if (!has_unit && !take_prefix(text, unit_signs)) take_suffix(text, unit_signs);
  return negative ? -1 : 1;
}

Cell dressed_number(std::string_view spelled) {
  std::string buffer(spelled);
  for (const std::string_view space : wide_spaces) replace_all(buffer, space, " ");
  replace_all(buffer, "\u2019", "'");
  replace_all(buffer, "\u2212", "-");
  replace_all(buffer, "D+", "e+");  // Fortran's exponents.
  replace_all(buffer, "D-", "e-");
  std::string_view text = buffer;
  const double sign = undress(text);
  if (text.empty() || text[0] == '-') return {Spelling::word};

  const std::optional<double> point = grouped_number(text, '.');
  const std::optional<double> comma = grouped_number(text, ',');
  if (!point && !comma) return {Spelling::word};
  if (!comma) return {Spelling::point, sign * *point};
  if (!point) return {Spelling::comma, sign * *comma};
  if (std::isnan(*point)) return {Spelling::word};
  if (*point == *comma) return {Spelling::plain, sign * *point};
  return {*point < *comma ? Spelling::either_point : Spelling::either_comma, sign * *point,
          sign * *comma};
}

bool is_missing_word(std::string_view text) {
  if (text.size() > 7) return false;
  // Every such word that starts with a letter starts with n.
  const int letter = text[0] | ' ';
  if (letter >= 'a' && letter <= 'z' && letter != 'n') return false;
  // In lower case, "none" may well mean zero.
  return text == "None" || std::ranges::count(missing_words, folded(text)) > 0;
}

[[gnu::noinline]] Cell unusual_cell(std::string_view text) {
  if (const auto value = parsed(text, ',')) return parsed_number(text, ',', *value);
  if (is_missing_word(text)) return {Spelling::missing_word};
  // Spares most words the work below: no sign of a unit has more than three letters.
  const auto letters = std::ranges::count_if(text, [](char c) { return c >= 'A' && c <= 'z'; });
  const bool may_be_number = text.size() <= longest_dressed_number && letters <= 3 &&
                             (std::ranges::any_of(text, is_digit) || text[0] == '+');
  return may_be_number ? dressed_number(text) : Cell{Spelling::word};
}

// Correctly rounded, in the two ways that fast_float has. It is NaN if they cannot decide.
double size_of(const Digits& digits, std::size_t decimals) {
  static constexpr std::array powers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                        1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  // Two exact numbers have a correctly rounded quotient.
  if (digits.count <= powers.size()) {
    return static_cast<double>(static_cast<std::int64_t>(digits.value)) / powers[decimals];
  }
  const auto rounded = fast_float::compute_float<fast_float::binary_format<double>>(
      -static_cast<std::int64_t>(decimals), digits.value);
  double size = missing_value;
  if (rounded.power2 >= 0) fast_float::to_float(false, rounded, size);
  return size;
}

// If one function returned either kind of cell, it would pass through memory, which stalls.
bool read_plain_cell(std::string_view text, const Digits& digits, Cell& cell) {
  static constexpr std::array signs = {1.0, -1.0};
  if (digits.count == 0) return false;
  const std::size_t decimals = text.size() - std::min<std::size_t>(digits.point + 1, text.size());
  const double size = size_of(digits, decimals);
  if (std::isnan(size)) return false;
  cell = bare_number(text, digits.point, '.', size * signs[text[0] == '-' ? 1 : 0]);
  return true;
}

}  // namespace

std::string_view stripped(std::string_view text) {
  if (is_bare(text)) return text;
  text = trimmed(text);
  while (take_prefix(text, wide_spaces) || take_suffix(text, wide_spaces)) {
  }
  return text;
}

[[gnu::flatten, gnu::noinline]] Cell read_cell(std::string_view text) {
  if (text.empty()) return {};
  // The parser would branch on the sign, which in centred data cannot be foreseen.
  const int minus = static_cast<int>(text[0] == '-');
  const std::string_view rest = text.substr(static_cast<std::size_t>(minus));
  const std::optional<double> size = rest.starts_with('-') ? std::nullopt : parsed(rest, '.');
  return size ? parsed_number(text, '.', *size * (1 - 2 * minus)) : unusual_cell(text);
}

// Most of the time in reading a file goes here, and calls would pass each cell through memory.
[[gnu::flatten]] void read_cells(Texts& texts, std::vector<Cell>& cells) {
  cells.resize(texts.size());
  texts.visit_padded(digits_overread, [&](const char* bytes, std::span<const std::size_t> ends) {
    constexpr std::size_t batch = 128;
    Digits digits[batch];
    Cell* cell = cells.data();
    for (std::size_t start = 0; !ends.empty();) {
      const auto some = ends.first(std::min(batch, ends.size()));
      read_digits(bytes, start, some, digits);
      for (const Digits* own = digits; const std::size_t end : some) {
        const std::string_view text(bytes + start, end - start);
        if (!read_plain_cell(text, *own++, *cell)) *cell = read_cell(text);
        ++cell;
        start = end + 1;
      }
      ends = ends.subspan(some.size());
    }
  });
}

Cell read_cell(std::string_view text, std::string_view unit) {
  if (text.size() > unit.size() && text.ends_with(unit)) text.remove_suffix(unit.size());
  return read_cell(stripped(text));
}

std::string_view unit_of(std::string_view text) {
  constexpr std::size_t longest_unit = 12;
  const std::size_t start = text.find_first_not_of("0123456789.,+-' ");
  if (start == 0 || start == std::string_view::npos) return {};
  const std::string_view unit = stripped(text.substr(start));
  // One word, with perhaps a power at its end, as m2 has.
  const bool is_word = !unit.empty() && unit.size() <= longest_unit &&
                       unit.find(' ') == std::string_view::npos &&
                       unit.find_first_of("0123456789") >= unit.size() - 1 &&
                       static_cast<unsigned char>(unit[0]) >= 'A';
  const bool is_unit = is_word && !read_cell(text).is_number() &&
                       read_cell(text, unit).is_number() &&
                       !is_date("1 " + std::string(unit) + " 2000");
  return is_unit ? unit : std::string_view();
}

std::optional<bool> read_truth(std::string_view text) {
  if (text.size() != 4 && text.size() != 5) return std::nullopt;
  const std::string word = folded(text);
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

bool Months::add(std::string_view text) {
  const double value = read_cell(text).with_decimal_point;
  if (!is_month(text, std::min(text.find('.'), text.size()), value)) return false;
  seen |= 1U << static_cast<unsigned>(value);
  is_padded |= text[0] == '0';
  return true;
}

bool is_date(std::string_view text) {
  const bool starts_with_year = text.size() > 4 && all_digits(text.substr(0, 4));
  return std::ranges::any_of(date_formats, [&](const char* format) {
    if (format[1] == 'Y' && !starts_with_year) return false;
    const std::optional<DateParts> date = parse_date(text, format);
    // What may follow is a time of day and a zone.
    return date &&
           date->rest.find_first_not_of("0123456789:.,+- TZAPMapmUCG") == std::string_view::npos;
  });
}

}  // namespace tessom
