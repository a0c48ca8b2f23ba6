#include "tessom/report/field_sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tessom/cluster/movement.h"
#include "tessom/core/text.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/fields_figure.h"
#include "tessom/figure/frequencies_figure.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/unit_panels.h"
#include "tessom/report/prose.h"
#include "tessom/table/fields.h"

namespace tessom {
namespace {

constexpr std::size_t most_types_over_time = 150;
constexpr std::size_t most_types_in_matrix = 42;
constexpr std::size_t most_group_bars = 40;
constexpr std::int64_t most_year_bars = 200;

std::string types_html(const Map& map, const FieldTypes& types, const std::vector<Polygon>& coast,
                       std::vector<std::string>& notes, std::size_t threads) {
  if (map.lattice.units() > most_unit_panels) {
    return fmt::format("<p>A map of over {} units has too many to draw each.</p>",
                       most_unit_panels);
  }
  const std::string means = fields_element(map, types, {false, coast}, notes, threads);
  if (map.preparation.fields->are_pictures()) {
    return R"(<figure id="fields">)" + means + "</figure>";
  }
  return fmt::format(
      R"(<div id="fields"><input type="radio" name="field" id="mean" checked>)"
      R"(<label for="mean">Mean field</label><input type="radio" name="field" id="anomaly">)"
      R"(<label for="anomaly">Anomaly, from the mean of all times</label>)"
      R"(<figure class="mean">{}</figure><figure class="anomaly">{}</figure></div>)",
      means, fields_element(map, types, {true, coast}, notes, threads));
}

// The weight of each unit's rows, in each period.
using PeriodHits = std::map<std::int64_t, std::vector<double>>;

void add_hit(const FieldTypes& types, std::size_t row, std::vector<double>& hits) {
  hits.resize(types.shares.size());
  if (types.placement.counts(row)) {
    hits[types.placement.winners[row]] += types.placement.weight(row);
  }
}

// A period with no rows keeps its place.
template <class Name>
std::string frequencies_html(const Map& map, const FieldTypes& types, const PeriodHits& hits,
                             std::string_view period, const Name& name_of_period,
                             std::string_view remark = {}) {
  if (hits.size() < 2) return "";
  const std::int64_t first = hits.begin()->first;
  Matrix<double> shares(static_cast<std::size_t>(hits.rbegin()->first - first + 1),
                        map.lattice.units());
  for (const auto& [key, own] : hits) {
    const double total = std::reduce(own.begin(), own.end());
    std::ranges::transform(own, shares.row(static_cast<std::size_t>(key - first)).begin(),
                           [total](double weight) { return share_along(weight, 0, total); });
  }
  std::vector<std::string> names;
  for (std::int64_t key = first; names.size() < shares.rows(); ++key) {
    names.push_back(name_of_period(key));
  }
  return fmt::format(
      R"(<section id="by-{0}"><h2>Frequency by {0}</h2><p class="quiet">Each bar is the share of )"
      R"(one {0}'s times that are of this type. The line is its share of all times.{2}</p>)"
      "<figure>{1}</figure></section>\n",
      period, frequencies_element(map.lattice, shares, names, types.shares), remark);
}

std::string seasons_and_years_html(const Map& map, const FieldTypes& types, const Texts& times) {
  PeriodHits seasons;
  PeriodHits years;
  for (std::size_t row = 0; row < times.size(); ++row) {
    const std::optional<CalendarDate> date = parse_calendar_date(times[row]);
    if (!date || !types.placement.counts(row)) continue;
    add_hit(types, row, seasons[static_cast<std::int64_t>(season_of(*date))]);
    add_hit(types, row, years[date->year]);
  }
  if (years.empty()) return "";
  // A very long run is shown by decades or by centuries.
  constexpr std::array<std::string_view, 3> periods = {"year", "decade", "century"};
  std::size_t period = 0;
  const auto span = [&] { return years.rbegin()->first - years.begin()->first; };
  for (; span() > most_year_bars && period + 1 < periods.size(); ++period) {
    PeriodHits longer;
    for (const auto& [key, own] : years) {
      std::vector<double>& hits = longer.try_emplace(key / 10, own.size()).first->second;
      std::ranges::transform(hits, own, hits.begin(), std::plus<>());
    }
    years = std::move(longer);
  }
  if (span() > most_year_bars) years.clear();
  const auto season_name = [](std::int64_t key) {
    return std::string(season_names.at(static_cast<std::size_t>(key)));
  };
  const auto year_name = [&](std::int64_t key) {
    return std::to_string(key) + std::string(period, '0');
  };
  return frequencies_html(map, types, seasons, "season", season_name) +
         frequencies_html(map, types, years, periods.at(period), year_name);
}

std::string by_group_html(const Map& map, const FieldTypes& types, const Levels& groups) {
  if (groups.names.size() > most_group_bars || map.lattice.units() > most_types_over_time) {
    return "<p>There are too many groups or types to draw. <code>tessom summarize</code> "
           "counts them.</p>";
  }
  PeriodHits hits;
  for (std::size_t row = 0; row < groups.of_row.size(); ++row) {
    if (groups.of_row[row] == Levels::none) continue;
    add_hit(types, row, hits[static_cast<std::int64_t>(groups.of_row[row])]);
  }
  const std::vector<std::string> names = groups.short_names();
  return frequencies_html(
      map, types, hits, "group",
      [&](std::int64_t key) { return names[static_cast<std::size_t>(key)]; },
      " The groups are by " + users_text(groups.column) +
          ", from the left: " + escaped(abridged(names, most_group_bars)) + ".");
}

// "Mean pressure" loses its capital, and "SST" does not.
std::string in_sentence(const std::string& name) {
  const std::string text = printable(name);
  const bool is_word = text.size() > 1 && text[1] >= 'a' && text[1] <= 'z';
  return is_word && text[0] >= 'A' && text[0] <= 'Z' ? folded(text.substr(0, 1)) + text.substr(1)
                                                     : text;
}

std::string type_transitions_html(const Matrix<std::size_t>& steps, std::size_t gaps) {
  const std::size_t units = steps.rows();
  std::string html = R"(<section id="transitions"><h2>Transitions</h2><p class="quiet">)";
  if (units > most_types_in_matrix) {
    return html +
           "There are too many types for a table. <code>tessom summarize</code> "
           "counts the steps between them.</p></section>\n";
  }
  html +=
      "In percent, which type comes next after each. A spell is how many times in a row a "
      "type lasts, on average.";
  if (gaps > 0) {
    html += fmt::format(" Steps across {} in the times are left out.", counted(gaps, "gap"));
  }
  html +=
      fmt::format(R"(</p><div class="scrolled"><table class="types{}"><thead><tr><th>From</th>)",
                  units > 20 ? " many" : "");
  for (std::size_t to = 0; to < units; ++to) html += fmt::format("<th>{}</th>", to);
  html += "<th>Steps</th><th>Spell</th></tr></thead><tbody>";
  for (std::size_t from = 0; from < units; ++from) {
    const auto counts = steps.row(from);
    const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    html += fmt::format(R"(<tr><th scope="row">{}</th>)", from);
    for (std::size_t to = 0; to < units; ++to) {
      const double share = share_along(static_cast<double>(counts[to]), 0, total);
      const std::string text = share < 0.005 ? "·" : fmt::format("{:.0f}", 100 * share);
      html += fmt::format(R"(<td style="background:{}" title="{} to {}: {}">{}</td>)",
                          shade(std::min(share, 0.5)), from, to, counted(counts[to], "step"),
                          counts[to] == 0 ? "" : (from == to ? "<b>" + text + "</b>" : text));
    }
    const double leaving = total - static_cast<double>(counts[from]);
    html += fmt::format("<td>{}</td><td>{}</td></tr>", short_number(total),
                        leaving > 0 ? fmt::format("{:.1f}", total / leaving) : "");
  }
  return html + "</tbody></table></div></section>\n";
}

void add_course_of_time(const Map& map, const Table& table, const FieldTypes& types,
                        const Column& times, FieldSections& sections) {
  const std::size_t units = map.lattice.units();
  if (units > most_types_over_time) return;
  if (table.fields->calendar != Calendar::none) {
    sections.over_time = seasons_and_years_html(map, types, times.text);
  }
  const Tracks tracks = tracks_in_time(table, times);
  Matrix<std::size_t> steps(units, units);
  std::size_t all = 0;
  std::size_t stays = 0;
  tracks.for_each_step(types.placement, [&](std::size_t row, std::size_t next) {
    const std::vector<Unit>& winners = types.placement.winners;
    ++steps(winners[row], winners[next]);
    ++all;
    stays += winners[row] == winners[next] ? 1 : 0;
  });
  if (all == 0) return;
  const auto day_of = [](const std::string& time) { return time.substr(0, time.find(' ')); };
  sections.reasons +=
      fmt::format(" From {} to {}, a type lasts to the next time in {} of the steps.",
                  day_of(tracks.times.names.front()), day_of(tracks.times.names.back()),
                  percent(static_cast<double>(stays) / static_cast<double>(all)));
  sections.over_time += type_transitions_html(
      steps, static_cast<std::size_t>(
                 std::count(tracks.follows_gap.begin(), tracks.follows_gap.end(), true)));
}

}  // namespace

FieldSections field_sections(const Map& map, const Table& table, const FieldSectionOptions& options,
                             std::vector<std::string>& notes) {
  const auto& [coast, by, threads] = options;
  const Fields& fields = *map.preparation.fields;
  const FieldTypes types = field_types(map, &table, threads);
  const std::string count = counted_in_full(map.lattice.units(), "type");
  FieldSections sections = {.types = types_html(map, types, coast, notes, threads)};
  if (fields.are_pictures()) {
    sections.headline = fmt::format("{} among {}", count, counted_in_full(table.rows, "picture"));
    sections.reasons = "Each unit of the map is a type, drawn as the mean of its pictures.";
    return sections;
  }
  const Field& first = fields.variables[0];
  sections.headline = fmt::format(
      "{} of {}", count,
      fields.variables.size() == 1 ? in_sentence(first.long_name) : abridged(fields.names()));
  const auto commonest = std::ranges::max_element(types.shares);
  sections.reasons = fmt::format(
      "Each unit of the map is a type, drawn as the mean of its times, and similar types lie "
      "together. Type {} is the commonest, with {} of the {}.",
      commonest - types.shares.begin(), percent(*commonest), counted_in_full(table.rows, "time"));
  if (const Column* times = time_column(table)) {
    add_course_of_time(map, table, types, *times, sections);
  }
  if (!by.empty() && by != "season" && by != "year") {
    sections.over_time.insert(
        0, by_group_html(map, types, sorted_levels(table, grouping_column(table, by))));
  }
  return sections;
}

}  // namespace tessom
