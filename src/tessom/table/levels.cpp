#include "tessom/table/levels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/dates.h"
#include "tessom/table/fields.h"
#include "tessom/table/several.h"

namespace tessom {
namespace {

// Levels with equal keys, such as 1 and 1.0, become one.
template <class Key>
Levels ordered_by(Levels levels, const std::vector<Key>& keys) {
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
  std::vector<std::string> names;
  std::vector<std::size_t> ranks(keys.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || keys[order[i - 1]] < keys[order[i]]) names.push_back(levels.names[order[i]]);
    ranks[order[i]] = names.size() - 1;
  }
  for (std::size_t& level : levels.of_row) {
    if (level != Levels::none) level = ranks[level];
  }
  levels.names = std::move(names);
  return levels;
}

// Empty unless every level is a number. A level whose cells stand for a missing number is dropped.
std::vector<double> level_numbers(const Table& table, const Column& column, Levels& levels) {
  std::vector<double> numbers;
  if (!column.is_numeric() || !column.problem.empty()) {
    for (const std::string& name : levels.names) {
      const std::optional<double> number = parse_number(name);
      if (!number || std::isnan(*number) || column.kind == ColumnKind::date) return {};
      numbers.push_back(*number);
    }
    return numbers;
  }
  const std::vector<double> values = numbers_of(table, column);
  std::vector<std::size_t> kept(levels.names.size(), Levels::none);
  std::vector<std::string> names;
  for (std::size_t row = 0; row < table.rows; ++row) {
    std::size_t& level = levels.of_row[row];
    if (level == Levels::none) continue;
    if (kept[level] == Levels::none && !std::isnan(values[row])) {
      kept[level] = names.size();
      names.push_back(levels.names[level]);
      numbers.push_back(values[row]);
    }
    level = kept[level];
  }
  levels.names = std::move(names);
  return numbers;
}

// With a year first, so that "Q4 2020" comes before "Q1 2021".
std::vector<double> numbers_within(const std::string& text) {
  constexpr const char* digits = "0123456789";
  std::vector<double> numbers;
  for (std::size_t start = text.find_first_of(digits); start != std::string::npos;) {
    const std::size_t end = std::min(text.find_first_not_of(digits, start), text.size());
    const double number = parse_number(text.substr(start, end - start)).value_or(0);
    numbers.insert(end - start == 4 ? numbers.begin() : numbers.end(), number);
    start = text.find_first_of(digits, end);
  }
  return numbers;
}

Levels in_order_of_dates(const Levels& levels, const std::vector<std::vector<double>>& readings) {
  Levels first = ordered_by(levels, readings[0]);
  for (std::size_t i = 1; i < readings.size(); ++i) {
    if (ordered_by(levels, readings[i]).names == first.names) continue;
    fail(
        "the dates of {}, such as {}, could have the day or the month first; write them as "
        "2024-01-31",
        quote(levels.column), quote(levels.names.back()));
  }
  return first;
}

}  // namespace

std::vector<std::string> Levels::short_names() const {
  if (column != file_column || names.size() < 2) return names;
  constexpr const char* joints = "/_-. ";
  std::size_t head = names[0].size();
  std::size_t tail = head;
  for (const std::string& name : names) {
    const auto front = std::ranges::mismatch(name, names[0]).in1 - name.begin();
    const auto back =
        std::mismatch(name.rbegin(), name.rend(), names[0].rbegin(), names[0].rend()).first -
        name.rbegin();
    head = std::min(head, static_cast<std::size_t>(front));
    tail = std::min(tail, static_cast<std::size_t>(back));
  }
  head = names[0].substr(0, head).find_last_of(joints) + 1;
  tail = names[0].size() -
         std::min(names[0].find_first_of(joints, names[0].size() - tail), names[0].size());
  std::vector<std::string> own;
  for (const std::string& name : names) {
    if (head + tail >= name.size()) return names;
    own.push_back(name.substr(head, name.size() - head - tail));
  }
  return own;
}

Levels levels_as_met(const Table& table, const Column& column) {
  const Texts cells = text_of(table, column);
  Levels levels = {column.name, {}, std::vector(table.rows, Levels::none)};
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t row = 0; row < table.rows; ++row) {
    if (cells[row].empty()) continue;
    const auto [place, is_new] = places.try_emplace(cells[row], places.size());
    if (is_new) levels.names.emplace_back(cells[row]);
    levels.of_row[row] = place->second;
  }
  return levels;
}

Levels sorted_levels(const Table& table, const Column& column) {
  Levels levels = levels_as_met(table, column);
  if (column.name == file_column) return levels;
  if (column.is_numeric()) {
    const std::vector<double> numbers = level_numbers(table, column, levels);
    if (!numbers.empty()) return ordered_by(std::move(levels), numbers);
  }
  const auto dates = readings_as_dates(levels.names);
  return dates.empty() ? ordered_by(levels, levels.names) : ordered_by(levels, dates[0]);
}

Levels levels_in_time(const Table& table, const Column& column, std::vector<std::string>& notes) {
  Levels levels = levels_as_met(table, column);
  if (column.name == file_column) return levels;
  if (&column == time_column(table)) {
    std::vector<double> seconds(levels.names.size());
    std::ranges::transform(levels.names, seconds.begin(), [&](const std::string& name) {
      // The files may have several calendars, and months of 31 days order the dates of any.
      const std::optional<CalendarDate> date = parse_calendar_date(name);
      if (!date || table.fields->calendar == Calendar::none) {
        return seconds_of_label(name, Calendar::none);
      }
      const auto days = static_cast<double>((date->year * 12 + date->month) * 31 + date->day);
      return days * 86'400 + date->seconds;
    });
    return ordered_by(std::move(levels), seconds);
  }
  const std::vector<double> numbers = level_numbers(table, column, levels);
  if (numbers.size() == levels.names.size()) return ordered_by(std::move(levels), numbers);
  if (const auto dates = readings_as_dates(levels.names); !dates.empty()) {
    return in_order_of_dates(levels, dates);
  }
  std::vector<std::vector<double>> keys(levels.names.size());
  std::ranges::transform(levels.names, keys.begin(), numbers_within);
  const std::set distinct(keys.begin(), keys.end());
  if (distinct.size() == keys.size() && !distinct.contains({})) levels = ordered_by(levels, keys);
  notes.push_back(
      fmt::format("the order of {} is taken to be {}", quote(column.name), abridged(levels.names)));
  return levels;
}

Levels paired_levels(const Levels& major, const Levels& minor) {
  Levels pairs = {major.column + " and " + minor.column};
  std::vector<std::size_t> keys;
  std::unordered_map<std::size_t, std::size_t> places;
  for (std::size_t row = 0; row < major.of_row.size(); ++row) {
    const std::size_t a = major.of_row[row];
    const std::size_t b = minor.of_row[row];
    if (a == Levels::none || b == Levels::none) {
      pairs.of_row.push_back(Levels::none);
      continue;
    }
    const auto [place, is_new] = places.try_emplace(a * minor.names.size() + b, keys.size());
    if (is_new) {
      keys.push_back(place->first);
      pairs.names.push_back(major.names[a] + " " + minor.names[b]);
    }
    pairs.of_row.push_back(place->second);
  }
  return ordered_by(std::move(pairs), keys);
}

}  // namespace tessom
