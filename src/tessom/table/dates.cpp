#include "tessom/table/dates.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <ctime>
#include <optional>
#include <string_view>

#include "tessom/core/text.h"

namespace tessom {
namespace {

// A time of day, with perhaps a fraction of a second and a zone. Nothing at all is midnight.
std::optional<double> seconds_into_day(const char* text) {
  text += std::strspn(text, "T, ");
  if (*text == '\0') return 0;
  for (const char* format :
       {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M", "%H.%M.%S", "%H%M%S"}) {
    std::tm time = {};
    const char* rest = strptime(text, format, &time);
    if (rest == nullptr) continue;
    const std::size_t digits = *rest == '.' ? std::strspn(rest, ".0123456789") : 0;
    const double fraction = parse_number({rest, digits}).value_or(0);
    std::tm zone = {};
    strptime(rest + digits, " %z", &zone);
    return 3600.0 * time.tm_hour + 60.0 * time.tm_min + time.tm_sec + fraction -
           static_cast<double>(zone.tm_gmtoff);
  }
  return std::nullopt;
}

std::optional<double> moment_of(const std::string& text, std::string_view format) {
  if (format.starts_with("%H")) return seconds_into_day(text.c_str());
  if (format.starts_with("%Y") && std::strspn(text.c_str(), "0123456789") < 4) return std::nullopt;
  std::tm date = {};
  const char* const rest = strptime(text.c_str(), std::string(format).c_str(), &date);
  const std::optional<double> seconds = rest ? seconds_into_day(rest) : std::nullopt;
  if (!seconds) return std::nullopt;
  const std::chrono::sys_days month =
      std::chrono::year(1900 + date.tm_year) / (date.tm_mon + 1) / 1;
  return 86400.0 * static_cast<double>(month.time_since_epoch().count() + date.tm_mday) + *seconds;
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
