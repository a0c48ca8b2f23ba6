#include "tessom/table/arrow/pandas_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "tessom/core/json.h"
#include "tessom/table/formats/iso_time.h"

namespace tessom {
namespace {

struct ClockPeriod {
  std::string_view unit;
  std::string_view old_unit;  // Before pandas 2.2.
  std::int64_t ticks;
  std::uint64_t per_second;
};

constexpr std::array<ClockPeriod, 6> clock_periods = {{{"h", "H", 3600, 1},
                                                       {"min", "T", 60, 1},
                                                       {"s", "S", 1, 1},
                                                       {"ms", "L", 1, 1'000},
                                                       {"us", "U", 1, 1'000'000},
                                                       {"ns", "N", 1, 1'000'000'000}}};

// Empty for a period that it cannot spell.
std::string period_text(std::string_view frequency, std::int64_t count) {
  frequency.remove_prefix(std::min(frequency.find_first_not_of("0123456789"), frequency.size()));
  const std::string_view unit = frequency.substr(0, frequency.find('-'));
  const bool is_far = count > (std::int64_t{1} << 48U) || count < -(std::int64_t{1} << 48U);
  std::string text;
  for (const ClockPeriod& each : clock_periods) {
    if ((unit == each.unit || unit == each.old_unit) && (each.ticks == 1 || !is_far)) {
      append_timestamp(text, count * each.ticks, each.per_second);
    }
  }
  if (is_far) return text;
  if (unit == "Y" || unit == "A") return std::to_string(1970 + count);
  if (const std::int64_t quarters = count + std::int64_t{4} * 1970; unit == "Q") {
    return fmt::format("{}Q{}", quarters / 4, quarters % 4 + 1);
  }
  if (const std::int64_t months = count + std::int64_t{12} * 1970; unit == "M") {
    return fmt::format("{:04}-{:02}", months / 12, months % 12 + 1);
  }
  if (unit == "D") append_date(text, count);
  const std::size_t last_day =
      std::string_view("W-SUN W-MON W-TUE W-WED W-THU W-FRI W-SAT").find(frequency);
  if (unit == "W" && last_day != std::string_view::npos) {
    append_date(text, 7 * count + static_cast<std::int64_t>(last_day / 6) - 10);
  }
  return text;
}

}  // namespace

PandasIndex pandas_index(const std::string& description) {
  PandasIndex index;
  if (description.empty()) return index;
  try {
    const nlohmann::json pandas = parse_json(description);
    for (const nlohmann::json& level : pandas.at("index_columns")) {
      if (level.is_string()) {
        index.fields.push_back(level);
      } else if (level.at("name").is_string()) {
        index = {{}, level.at("name"), level.at("start"), level.at("step")};
      }
    }
    return index;
  } catch (const std::exception&) {
    return {};
  }
}

PandasTypes pandas_types(const std::string& description) {
  constexpr std::string_view period = "period[";
  PandasTypes types;
  if (description.empty()) return types;
  try {
    const nlohmann::json pandas = parse_json(description);
    for (const nlohmann::json& column : pandas.at("columns")) {
      const std::string field = column.at("field_name");
      const std::string type = column.at("numpy_type");
      if (column.at("pandas_type") == "categorical") types.categorical.insert(field);
      if (type.starts_with(period)) {
        types.periods[field] = type.substr(period.size(), type.size() - period.size() - 1);
      }
    }
    return types;
  } catch (const std::exception&) {
    return {};
  }
}

void spell_period(std::string_view frequency, std::string& cell) {
  std::int64_t count = 0;
  if (std::from_chars(cell.data(), cell.data() + cell.size(), count).ec != std::errc()) return;
  if (std::string text = period_text(frequency, count); !text.empty()) cell = std::move(text);
}

}  // namespace tessom
