#include "tessom/table/calendar.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "tessom/core/fail.h"
#include "tessom/core/samples.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

constexpr double day_seconds = 86'400;
constexpr double farthest_seconds = 1e14;              // Three million years.
constexpr std::int64_t first_gregorian_day = 578'101;  // 15 October 1582.

std::int64_t multiples_below(std::int64_t year, std::int64_t of) {
  return year > 0 ? (year + of - 1) / of : year / of;
}

// Days count from the Gregorian year 0. The standard calendar is not one of these.
std::int64_t days_before_year(std::int64_t year, Calendar calendar) {
  if (calendar == Calendar::days_360) return 360 * year;
  if (calendar == Calendar::noleap) return 365 * year;
  if (calendar == Calendar::all_leap) return 366 * year;
  const std::int64_t julian = 365 * year + multiples_below(year, 4);
  if (calendar == Calendar::julian) return julian - 2;
  return julian - multiples_below(year, 100) + multiples_below(year, 400);
}

std::int64_t days_before_month(std::int64_t year, int month, Calendar calendar) {
  constexpr std::array before = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  const std::int64_t start = days_before_year(year, calendar);
  if (calendar == Calendar::days_360) return start + std::int64_t{30} * (month - 1);
  const bool is_leap = days_before_year(year + 1, calendar) - start == 366;
  return start + before.at(static_cast<std::size_t>(month - 1)) + (is_leap && month > 2 ? 1 : 0);
}

double seconds_of(const CalendarDate& date, Calendar calendar) {
  const auto day_in = [&](Calendar own) {
    return days_before_month(date.year, date.month, own) + date.day - 1;
  };
  if (calendar == Calendar::standard) {
    const bool is_old = day_in(Calendar::proleptic_gregorian) < first_gregorian_day;
    calendar = is_old ? Calendar::julian : Calendar::proleptic_gregorian;
  }
  return day_seconds * static_cast<double>(day_in(calendar)) + date.seconds;
}

CalendarDate date_at(double seconds, Calendar calendar) {
  const double whole_days = std::floor(seconds / day_seconds);
  const auto day = static_cast<std::int64_t>(whole_days);
  if (calendar == Calendar::standard) {
    calendar = day < first_gregorian_day ? Calendar::julian : Calendar::proleptic_gregorian;
  }
  const std::int64_t cycle = days_before_year(400, calendar) - days_before_year(0, calendar);
  CalendarDate date = {day * 400 / cycle + 2, 12, 1, seconds - day_seconds * whole_days};
  while (days_before_year(date.year, calendar) > day) --date.year;
  while (days_before_month(date.year, date.month, calendar) > day) --date.month;
  date.day += static_cast<int>(day - days_before_month(date.year, date.month, calendar));
  return date;
}

// Months are the calendar's own, which is what the files that count in them mean.
double seconds_after_months(CalendarDate date, double months, Calendar calendar) {
  if (!(std::abs(months) < 1e7)) return missing_value;
  const auto after = [&](double whole) {
    const double month = date.month - 1 + whole;
    const double years = std::floor(month / 12);
    return seconds_of({date.year + static_cast<std::int64_t>(years),
                       static_cast<int>(month - 12 * years) + 1, date.day, date.seconds},
                      calendar);
  };
  const double whole = std::floor(months);
  return std::lerp(after(whole), after(whole + 1), months - whole);
}

struct TimeUnit {
  std::string_view names;
  double seconds = 0;
  double months = 0;
};

TimeUnit time_unit_named(std::string name) {
  constexpr std::array<TimeUnit, 10> units = {{{" nanosecond ns ", 1e-9},
                                               {" microsecond us ", 1e-6},
                                               {" millisecond ms msec ", 1e-3},
                                               {" second sec s ", 1},
                                               {" minute min ", 60},
                                               {" hour hr h ", 3600},
                                               {" day d ", day_seconds},
                                               {" week ", 7 * day_seconds},
                                               {" month ", 0, 1},
                                               {" year yr common_year ", 0, 12}}};
  if (name.size() > 2 && name.ends_with('s')) name.pop_back();
  for (const TimeUnit& unit : units) {
    if (unit.names.find(' ' + name + ' ') != std::string_view::npos) return unit;
  }
  fail("its times are counted in {}, which is no known unit", quote(name));
}

// Up to three numbers with the mark between them, which are taken off the text.
std::vector<double> take_numbers(std::string_view& text, char mark) {
  std::vector<double> numbers;
  while (numbers.size() < 3) {
    const std::size_t length = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::optional<double> number = parse_number(text.substr(0, length));
    if (!number) break;
    numbers.push_back(*number);
    text.remove_prefix(length);
    if (numbers.size() == 3 || !text.starts_with(mark)) break;
    text.remove_prefix(1);
  }
  return numbers;
}

double take_clock(std::string_view& text) {
  std::vector<double> parts = take_numbers(text, ':');
  if (parts.size() == 1 && parts[0] >= 100) {
    parts = {std::floor(parts[0] / 100), std::fmod(parts[0], 100)};
  }
  parts.resize(3);
  return 3600 * parts[0] + 60 * parts[1] + parts[2];
}

}  // namespace

Calendar calendar_named(std::string_view name) {
  const std::string own = folded(name);
  if (own.empty() || own == "gregorian" || own == "utc") return Calendar::standard;
  if (own == "tai") return Calendar::proleptic_gregorian;
  if (own == "365_day" || own == "365" || own == "no_leap") return Calendar::noleap;
  if (own == "366_day" || own == "366") return Calendar::all_leap;
  return own == "360" ? Calendar::days_360 : choice_named<Calendar>(own, "the calendar");
}

std::optional<CalendarDate> parse_calendar_date(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  std::vector<double> parts = take_numbers(text, '-');
  if (parts.empty()) return std::nullopt;
  parts.resize(3, 1);
  if (parts[0] > 1e7 || parts[1] < 1 || parts[1] > 12 || parts[2] < 1 || parts[2] > 31) return {};
  CalendarDate date = {static_cast<std::int64_t>(is_negative ? -parts[0] : parts[0]),
                       static_cast<int>(parts[1]), static_cast<int>(parts[2])};
  text.remove_prefix(std::min(text.find_first_not_of("Tt "), text.size()));
  date.seconds = take_clock(text);
  text = trimmed(text);
  if (text.empty() || folded(text) == "z" || folded(text) == "utc" || folded(text) == "gmt") {
    return date;
  }
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  date.seconds -= sign * take_clock(text);
  return text.empty() ? std::optional(date) : std::nullopt;
}

double seconds_of_label(std::string_view label, Calendar calendar) {
  if (calendar == Calendar::none) return parse_number(label).value_or(missing_value);
  const std::optional<CalendarDate> date = parse_calendar_date(label);
  return date ? seconds_of(*date, calendar) : missing_value;
}

Texts dates_of(std::span<const double> times, std::string_view units, Calendar calendar) {
  const std::string words = folded(units);
  const std::size_t since = std::min(words.find(" since "), words.size());
  const TimeUnit unit = time_unit_named(std::string(trimmed(words.substr(0, since))));
  const auto start = parse_calendar_date(trimmed(words.substr(std::min(since + 7, words.size()))));
  if (!start) fail("its times are in {}, which has no date such as 1900-01-31", quote(units));

  std::vector<double> moments;
  bool has_clock = false;
  for (const double time : times) {
    moments.push_back(std::round(unit.months > 0
                                     ? seconds_after_months(*start, time * unit.months, calendar)
                                     : seconds_of(*start, calendar) + time * unit.seconds));
    if (!std::isnan(time) && !(std::abs(moments.back()) < farthest_seconds)) {
      fail("one of its times is {} {}, which is no date", time, printable(units));
    }
    has_clock |= std::abs(std::fmod(moments.back(), day_seconds)) > 0;
  }
  Texts dates;
  for (const double moment : moments) {
    if (std::isnan(moment)) {
      dates.push_back("");
      continue;
    }
    const CalendarDate date = date_at(moment, calendar);
    const auto clock = static_cast<int>(date.seconds);
    dates.push_back(
        fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day) +
        (has_clock ? fmt::format(" {:02}:{:02}:{:02}", clock / 3600, clock / 60 % 60, clock % 60)
                   : ""));
  }
  return dates;
}

}  // namespace tessom
