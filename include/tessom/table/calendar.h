// Dates in the calendars of the CF conventions, which climate models use.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tessom/core/choice.h"
#include "tessom/table/texts.h"

namespace tessom {

// The standard one is Julian until October 1582. With none, times are plain numbers.
enum class Calendar : std::uint8_t {
  standard,
  proleptic_gregorian,
  julian,
  noleap,
  all_leap,
  days_360,
  none
};
TESSOM_NAMES(Calendar, "standard", "proleptic_gregorian", "julian", "noleap", "all_leap", "360_day",
             "none")

// Also takes the other names that CF allows, such as "gregorian" and "365_day".
Calendar calendar_named(std::string_view name);

struct CalendarDate {
  std::int64_t year = 0;
  int month = 1;
  int day = 1;
  double seconds = 0;  // Into the day, in UTC.
};

// From such as "1900-1-1", "1900-01-01T06:00Z" and "1900-01-01 06:00:00.0 -6:00".
std::optional<CalendarDate> parse_calendar_date(std::string_view text);

// For a label of dates_of(), or a plain number with no calendar. It is NaN for any other text.
double seconds_of_label(std::string_view label, Calendar calendar);

// "2000-01-31", with the time of day if any has one. `units` are such as "hours since 1900-01-01".
Texts dates_of(std::span<const double> times, std::string_view units, Calendar calendar);

}  // namespace tessom
