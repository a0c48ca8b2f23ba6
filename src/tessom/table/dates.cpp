#include "tessom/table/dates.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string_view>

#include "tessom/core/text.h"
#include "tessom/table/date_format.h"

namespace tessom {
namespace {

std::size_t leading(std::string_view text, std::string_view letters) {
  return std::min(text.find_first_not_of(letters), text.size());
}

// A time of day, with perhaps a fraction of a second and a zone. Nothing at all is midnight.
std::optional<double> seconds_into_day(std::string_view text) {
  text.remove_prefix(leading(text, "T, "));
  if (text.empty()) return 0;
  for (const char* format :
       {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M", "%H.%M.%S", "%H%M%S"}) {
    const std::optional<DateParts> time = parse_date(text, format);
    if (!time) continue;
    const std::size_t digits = time->rest.starts_with('.') ? leading(time->rest, ".0123456789") : 0;
    const double fraction = parse_number(time->rest.substr(0, digits)).value_or(0);
    const DateParts zone = parse_date(time->rest.substr(digits), "%z").value_or(DateParts());
    return 3600.0 * time->hour + 60.0 * time->minute + time->second + fraction -
           60.0 * zone.zone_minutes;
  }
  return std::nullopt;
}

std::optional<double> moment_of(std::string_view text, std::string_view format) {
  if (format.starts_with("%H")) return seconds_into_day(text);
  if (format.starts_with("%Y") && leading(text, "0123456789") < 4) return std::nullopt;
  const std::optional<DateParts> date = parse_date(text, format);
  const std::optional<double> seconds = date ? seconds_into_day(date->rest) : std::nullopt;
  if (!seconds) return std::nullopt;
  const std::chrono::sys_days month = std::chrono::year(date->year) / date->month / 1;
  return 86400.0 * static_cast<double>(month.time_since_epoch().count() + date->day) + *seconds;
}

}  // namespace

std::vector<std::vector<double>> readings_as_dates(const std::vector<std::string>& texts) {
  std::vector<std::string_view> formats(date_formats.begin(), date_formats.end());
  formats.insert(formats.end(), {"%m.%Y", "%m/%Y", "%b"});
  std::vector<std::vector<double>> readings;
  for (const std::string_view format : formats) {
    std::vector<double> moments;
    for (const std::string& text : texts) {
      const std::optional<double> moment = moment_of(text, format);
      if (!moment) break;
      moments.push_back(*moment);
    }
    if (moments.size() == texts.size()) readings.push_back(std::move(moments));
  }
  return readings;
}

}  // namespace tessom
