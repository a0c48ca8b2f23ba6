// Reads dates by the formats of strptime, which Windows lacks and which follows the locale.
#pragma once

#include <optional>
#include <string_view>

namespace tessom {

// What a format leaves out stays as it is here.
struct DateParts {
  int year = 1900;
  int month = 1;
  int day = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int zone_minutes = 0;   // Ahead of UTC.
  std::string_view rest;  // What follows the date.
};

// The date that `text` starts with. It knows %Y %m %d %H %I %M %S %p %z, and %a and %b in English.
std::optional<DateParts> parse_date(std::string_view text, std::string_view format);

}  // namespace tessom
