#include "tessom/table/date_format.h"

#include <gtest/gtest.h>

#include <array>
#include <ctime>
#include <random>
#include <string>
#include <vector>

#include "tessom/table/dates.h"

namespace tessom {
namespace {

TEST(DateFormat, ReadsEachField) {
  const auto date =
      parse_date("Sat, 2 JANUARY 2027 12:05:09 am -03:30!", "%a, %d %b %Y %I:%M:%S %p%z");
  ASSERT_TRUE(date);
  EXPECT_EQ((std::array{date->year, date->month, date->day, date->hour, date->minute, date->second,
                        date->zone_minutes}),
            (std::array{2027, 1, 2, 0, 5, 9, -210}));
  EXPECT_EQ(date->rest, "!");
  EXPECT_FALSE(parse_date("2027-13-01", "%Y-%m-%d"));
}

#ifdef __GLIBC__
TEST(DateFormat, AgreesWithGlibc) {
  std::vector<std::string> formats(date_formats.begin(), date_formats.end());
  formats.insert(formats.end(), {"%I:%M:%S %p", "%H%M%S", "%z", "%H:%M%z"});
  const std::vector<std::string> words = {"Mar", "march", "MAY",   "Sept", "Mon",   "sunday",
                                          "am",  "PM",    "Z",     "+02",  "-0330", "+05:45",
                                          "+1",  "+05:",  "-0070", " ",    "x"};
  std::mt19937 random(1);
  int read = 0;
  for (int trial = 0; trial < 100'000; ++trial) {
    const std::string& format = formats[random() % formats.size()];
    std::string text;
    for (std::size_t i = 0; i < format.size(); ++i) {
      if (format[i] != '%') {
        text += std::string(random() % 20 == 0 ? 0 : 1, format[i]);
        continue;
      }
      const bool is_word = std::string_view("abpz").find(format[++i]) != std::string_view::npos;
      text +=
          is_word != (random() % 20 == 0)
              ? words[random() % words.size()]
              : std::string(random() % 2, '0') + std::to_string(random() % (1U << random() % 12));
    }
    std::tm time = {};
    const char* const rest = strptime(text.c_str(), format.c_str(), &time);
    const auto date = parse_date(text, format);
    ASSERT_EQ(date.has_value(), rest != nullptr) << text << " as " << format;
    if (!date) continue;
    ++read;
    ASSERT_EQ(date->rest, rest) << text << " as " << format;
    ASSERT_EQ((std::array{date->year, date->month, date->day, date->hour, date->minute,
                          date->second, 60 * date->zone_minutes}),
              (std::array{1900 + time.tm_year, 1 + time.tm_mon, time.tm_mday, time.tm_hour,
                          time.tm_min, time.tm_sec, static_cast<int>(time.tm_gmtoff)}))
        << text << " as " << format;
  }
  EXPECT_GT(read, 10'000);
}
#endif

}  // namespace
}  // namespace tessom
