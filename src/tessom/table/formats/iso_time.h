// Dates and times as text, in the spelling of ISO 8601 that pandas and spreadsheets write. It is
// all inline, since a module uses it too.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tessom {

inline constexpr std::int64_t seconds_in_day = 86'400;
inline constexpr std::string_view at_midnight = " 00:00:00";

inline constexpr std::string_view in_utc = "+00:00";

inline void append_padded(std::string& text, std::uint64_t value, std::size_t digits) {
  const std::string plain = std::to_string(value);
  if (plain.size() < digits) text.append(digits - plain.size(), '0');
  text += plain;
}

// `days` count from 1970-01-01. Adds nothing outside the years 1 to 9999.
inline bool append_date(std::string& text, std::int64_t days) {
  if (days < -719'162 || days > 2'932'896) return false;
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  append_padded(text, static_cast<unsigned>(static_cast<int>(date.year())), 4);
  append_padded(text += '-', static_cast<unsigned>(date.month()), 2);
  append_padded(text += '-', static_cast<unsigned>(date.day()), 2);
  return true;
}

// A time of day, or a duration such as 36:00:00. `per_second` is a power of 1000.
inline void append_time(std::string& text, std::int64_t ticks, std::uint64_t per_second) {
  auto size = static_cast<std::uint64_t>(ticks);
  if (ticks < 0) {
    text += '-';
    size = -size;
  }
  const std::uint64_t seconds = size / per_second;
  append_padded(text, seconds / 3600, 2);
  append_padded(text += ':', seconds / 60 % 60, 2);
  append_padded(text += ':', seconds % 60, 2);
  if (size % per_second == 0) return;
  append_padded(text += '.', size % per_second * (1'000'000'000 / per_second), 9);
  while (text.ends_with("000")) text.resize(text.size() - 3);
}

inline bool append_timestamp(std::string& text, std::int64_t ticks, std::uint64_t per_second) {
  const std::int64_t per_day = seconds_in_day * static_cast<std::int64_t>(per_second);
  const std::int64_t rest = ticks % per_day;
  if (!append_date(text, ticks / per_day - (rest < 0 ? 1 : 0))) return false;
  append_time(text += ' ', rest < 0 ? rest + per_day : rest, per_second);
  return true;
}

// The microseconds from 1970 to 2024-01-31, 2024-01-31 18:30:00 or 2024-01-31T18:30:00.25.
inline std::optional<std::int64_t> parse_timestamp(std::string_view text) {
  constexpr std::string_view shape = "0000-00-00 00:00:00.000000";
  if (text.size() > shape.size() || (text.size() < 19 && text.size() != 10 && text.size() != 16)) {
    return std::nullopt;
  }
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_digit = text[i] >= '0' && text[i] <= '9';
    const bool is_mark = text[i] == shape[i] || (i == 10 && text[i] == 'T');
    if (!(shape[i] == '0' ? is_digit : is_mark)) return std::nullopt;
  }
  const auto part = [&](std::size_t first, std::size_t digits) {
    int value = 0;
    for (std::size_t i = first; i < first + digits; ++i) {
      value = 10 * value + (i < text.size() ? text[i] - '0' : 0);
    }
    return value;
  };
  const auto date = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
  if (!date.ok() || part(11, 2) > 23 || part(14, 2) > 59 || part(17, 2) > 59) return std::nullopt;
  const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  const int seconds = (part(11, 2) * 60 + part(14, 2)) * 60 + part(17, 2);
  return (days * seconds_in_day + seconds) * 1'000'000 + part(20, 6);
}

}  // namespace tessom
