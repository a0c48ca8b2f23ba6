#include "tessom/table/cell.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "search/targets.h"
#include "tessom/core/random.h"
#include "tessom/core/text.h"

namespace tessom::test {
namespace {

TEST(Cell, NumbersAsPeopleWriteThem) {
  const std::vector<std::pair<std::string_view, double>> cases = {{"+13%", 13},
                                                                  {"-24 %", -24},
                                                                  {"$1,234.50", 1234.5},
                                                                  {"-$5", -5},
                                                                  {"$-5", -5},
                                                                  {"($1,200.5)", -1200.5},
                                                                  {"1.234,5 €", 1234.5},
                                                                  {"\u22127,5", -7.5},
                                                                  {"1 234 567", 1234567},
                                                                  {"1\u202F234,5", 1234.5},
                                                                  {"1'234.5", 1234.5},
                                                                  {"12,34,567", 1234567},
                                                                  {"1.5D+02", 150},
                                                                  {"1,5E-2", 0.015},
                                                                  {".5", 0.5},
                                                                  {"5.", 5},
                                                                  {"007", 7},
                                                                  {"0,123", 0.123},
                                                                  {"EUR 12", 12},
                                                                  {"1e\u22122", 0.01}};
  for (const auto& [text, value] : cases) {
    EXPECT_EQ(read_cell(text).with_decimal_point, value) << text;
    EXPECT_EQ(read_cell(text).with_decimal_comma, value) << text;
  }
}

TEST(Cell, WordsAreNotNumbers) {
  for (const std::string_view text :
       {"1,2,3", "1.2.3", "12kg", "0x1F", "--5", "1 2", "5-", "$", "%", "1,23.4", "<0.1",
        "2020-01-02", "1e", "none", "+", "(5"}) {
    EXPECT_EQ(read_cell(text).spelling, Spelling::word) << text;
  }
}

TEST(Cell, OneMarkBeforeThreeDigitsCouldBeEither) {
  const Cell cell = read_cell("-$1,234");
  EXPECT_EQ(cell.spelling, Spelling::either_comma);
  EXPECT_EQ(cell.with_decimal_point, -1234);
  EXPECT_EQ(cell.with_decimal_comma, -1.234);
  EXPECT_EQ(read_cell("12.345").with_decimal_comma, 12345);
}

TEST(Cell, AMonthAndYearIsAlsoANumber) {
  for (const std::string_view text : {"01.2024", "1.2024", "12.1999"}) {
    EXPECT_TRUE(Months().add(text)) << text;
  }
  for (const std::string_view text : {"00.2024", "13.2024", "-1.2024", "1.2124", "1.20245",
                                      "001.2024", "1.20e0", "7", "$1.2024", ""}) {
    EXPECT_FALSE(Months().add(text)) << text;
  }
  EXPECT_EQ(read_cell("10.2020").with_decimal_point, 10.202);
  EXPECT_EQ(read_cell("09.30").spelling, Spelling::padded);
  for (const std::string_view text : {"0.30", "18.59", "2024.01", "2024.4", "53.2024"}) {
    EXPECT_EQ(read_cell(text).spelling, Spelling::point_or_date) << text;
  }
  for (const std::string_view text : {"0.3", "18.60", "32.10", "-1.25", "2124.01", "1.2124"}) {
    EXPECT_EQ(read_cell(text).spelling, Spelling::point) << text;
  }
}

// Mostly numbers of every length, and some with a character out of place.
std::string near_number(Random& random) {
  const auto digits = [&](std::size_t most) {
    std::string text(random.below(most + 1), '0');
    for (char& c : text) c = "0001122345678909"[random.below(16)];
    return text;
  };
  std::string text = (random.below(3) == 0 ? "-" : "") + digits(random.below(4) == 0 ? 21 : 4);
  if (random.below(4) > 0) text += "." + digits(random.below(2) == 0 ? 21 : 5);
  if (!text.empty() && random.below(8) == 0) {
    text[random.below(text.size())] = "-.,e+/: \xB0"[random.below(9)];
  }
  return text;
}

TEST(Cell, ManyAtOnceAreReadAsEachAloneIs) {
  Random random(1);
  Texts texts;
  for (const char* text :
       {"20240131", "9007199254740993", "9999999999999999999", "-0", "10.2024"}) {
    texts.push_back(text);
  }
  while (texts.size() < 30'000) texts.push_back(near_number(random));
  const auto bits_of = [](const Cell& cell) {
    return std::tuple(cell.spelling, std::bit_cast<std::uint64_t>(cell.with_decimal_point),
                      std::bit_cast<std::uint64_t>(cell.with_decimal_comma));
  };
  on_every_target([&] {
    std::vector<Cell> cells;
    read_cells(texts, cells);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      ASSERT_EQ(bits_of(cells[i]), bits_of(read_cell(texts[i]))) << texts[i];
    }
  });
}

TEST(Cell, Dates) {
  for (const std::string_view text :
       {"2024-01-31", "2024-01-31T10:00:00Z", "31/01/2024", "1/31/24 3:05 PM", "31.01.2024",
        "31 Jan 2024", "January 31, 2024", "Jan-24", "2024-01", "2024Q1", "18:30", "18.00.00"}) {
    EXPECT_TRUE(is_date(text)) << text;
  }
  for (const std::string_view text : {"May", "10-12", "Marseille 13", "45/45/2024", "A1"}) {
    EXPECT_FALSE(is_date(text)) << text;
  }
}

RC_GTEST_PROP(Cell, AnyDoubleReadsBackExactly, (double scale, std::int16_t power)) {
  const double value = scale * std::pow(10.0, power % 200);
  std::string text = format_number(value);
  RC_ASSERT(read_cell(text).with_decimal_point == value);
  std::ranges::replace(text, '.', ',');
  RC_ASSERT(read_cell(text).with_decimal_comma == value);
}

RC_GTEST_PROP(Cell, GroupedDigitsKeepTheirValue, (std::uint32_t whole, bool by_comma)) {
  std::string text = std::to_string(whole);
  const char separator = *rc::gen::element(by_comma ? '.' : ',', ' ', '\'');
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, separator);
  const Cell cell = read_cell(fmt::format("{}{}75", text, by_comma ? ',' : '.'));
  RC_ASSERT(cell.spelling == (by_comma ? Spelling::comma : Spelling::point));
  RC_ASSERT(cell.with_decimal_point == whole + 0.75);
}

}  // namespace
}  // namespace tessom::test
