#include "tessom/cluster/movement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/table/fields.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

using RowsOfSubjects = std::vector<std::vector<std::size_t>>;

// Of several columns as one.
Levels joint_levels(const Table& table, const std::vector<std::string>& names,
                    std::string_view option,
                    const std::function<Levels(const Column&)>& levels_of) {
  Levels joint;
  for (const std::size_t column : ColumnFinder(table).find_all(names, option)) {
    Levels own = levels_of(table.columns[column]);
    joint = joint.of_row.empty() ? std::move(own) : paired_levels(joint, own);
  }
  if (joint.names.empty()) fail("{} names no column that has values", option);
  return joint;
}

Levels row_numbers(std::size_t rows) {
  Levels levels = {"row", std::vector<std::string>(rows), std::vector<std::size_t>(rows)};
  std::iota(levels.of_row.begin(), levels.of_row.end(), 0);
  for (std::size_t row = 0; row < rows; ++row) levels.names[row] = std::to_string(row + 1);
  return levels;
}

RowsOfSubjects rows_of_subjects(const Levels& subjects, const Levels& times) {
  RowsOfSubjects rows(std::max<std::size_t>(subjects.names.size(), 1));
  for (std::size_t row = 0; row < times.of_row.size(); ++row) {
    const std::size_t subject = subjects.of_row.empty() ? 0 : subjects.of_row[row];
    if (subject != Levels::none && times.of_row[row] != Levels::none) rows[subject].push_back(row);
  }
  for (std::vector<std::size_t>& own : rows) {
    std::ranges::stable_sort(own, {}, [&](std::size_t row) { return times.of_row[row]; });
  }
  return rows;
}

// How many rows have the time of their subject's row before.
std::size_t tied_rows(const RowsOfSubjects& rows, const Levels& times) {
  std::size_t ties = 0;
  for (const std::vector<std::size_t>& own : rows) {
    for (std::size_t i = 1; i < own.size(); ++i) {
      ties += times.of_row[own[i]] == times.of_row[own[i - 1]] ? 1 : 0;
    }
  }
  return ties;
}

bool has_steps(const RowsOfSubjects& rows) {
  return std::ranges::any_of(rows, [](const auto& own) { return own.size() > 1; });
}

// A few values of any id-like column, such as a postcode, may recur by chance.
bool most_rows_recur(const RowsOfSubjects& rows) {
  std::size_t alone = 0;
  std::size_t all = 0;
  for (const std::vector<std::size_t>& own : rows) {
    alone += own.size() == 1 ? 1 : 0;
    all += own.size();
  }
  return 2 * alone < all;
}

std::optional<Levels> subjects_of_named_id(const Map& map, const Table& table,
                                           const Levels& times) {
  const ColumnFinder finder(table);
  std::vector<Levels> found;
  for (const std::string& name : map.preparation.ids) {
    const auto column = finder.find(name);
    if (!column || std::ranges::count(map.preparation.named_labels, name) == 0) continue;
    Levels levels = levels_as_met(table, table.columns[*column]);
    if (name != times.column && has_steps(rows_of_subjects(levels, times))) {
      found.push_back(std::move(levels));
    }
  }
  return found.size() == 1 ? std::optional(std::move(found[0])) : std::nullopt;
}

// Each is one more than the last, or starts again at 0 or 1.
bool is_running_number(const Levels& levels, const std::vector<std::size_t>& numbers) {
  std::size_t next = 0;
  for (const std::size_t level : levels.of_row) {
    if (numbers[level] > 1 && numbers[level] != next) return false;
    next = numbers[level] + 1;
  }
  return true;
}

// Such a column recurs in tables that were stacked, whoever their rows are of. Its name tells
// where rows were dropped or sorted afterwards. No row may lack a level.
bool is_row_index(const Table& table, const Column& column, const Levels& levels) {
  std::vector<std::size_t> numbers;
  for (const std::string& name : levels.names) {
    const std::optional<std::size_t> number = parse_count(name);
    if (!number) return false;
    numbers.push_back(*number);
  }
  const std::string name = folded(column.name);
  const auto starts_name = [&](const char* start) { return name.starts_with(start); };
  const auto place = static_cast<std::size_t>(&column - table.columns.data());
  return name == "index" || name == "rownames" || name == numbered_name(place) ||
         std::ranges::any_of(std::array{"index_", "__index_level_", "level_0", "unnamed"},
                             starts_name) ||
         is_running_number(levels, numbers);
}

Levels subjects_once_at_each_time(const Map& map, const Table& table, const Levels& times) {
  Levels found;
  std::string of_index;
  for (const Column* column : carried_columns(map.preparation, table)) {
    if (column->kind == ColumnKind::date) continue;
    Levels levels = levels_as_met(table, *column);
    const RowsOfSubjects rows = rows_of_subjects(levels, times);
    const bool is_whole = std::ranges::count(levels.of_row, Levels::none) == 0;
    if (!is_whole || tied_rows(rows, times) > 0 || !most_rows_recur(rows)) continue;
    if (is_row_index(table, *column, levels)) {
      of_index = fmt::format(". {} may only number the rows, so it is not taken unless you name it",
                             quote(column->name));
      continue;
    }
    if (!found.names.empty() && found.of_row != levels.of_row) {
      fail("either {} or {} could tell whose each row is; name one with ⟦id⟧", quote(found.column),
           quote(levels.column));
    }
    if (found.names.empty()) found = std::move(levels);
  }
  if (found.names.empty()) {
    fail(
        "several rows have the same {}; give ⟦id⟧, the column that tells whose each row is, or "
        "add a column to ⟦time⟧{}",
        quote(times.column), of_index);
  }
  return found;
}

void find_subjects(const Map& map, const Table& table, const Grouping& grouping, Tracks& tracks) {
  if (!grouping.id.empty()) {
    tracks.subjects = joint_levels(table, grouping.id, "⟦id⟧", [&](const Column& column) {
      return levels_as_met(table, column);
    });
  } else if (auto named = subjects_of_named_id(map, table, tracks.times)) {
    tracks.subjects = std::move(*named);
  } else if (tied_rows(rows_of_subjects({}, tracks.times), tracks.times) > 0) {
    tracks.subjects = subjects_once_at_each_time(map, table, tracks.times);
    tracks.notes.push_back(
        fmt::format("rows with the same {} are taken as one subject; ⟦id⟧ names another column",
                    quote(tracks.subjects.column)));
  }
}

void note_time_as_feature(const Map& map, const Column& time, std::vector<std::string>& notes) {
  const auto is_of_time = [&](const Feature& feature) {
    return !feature.is_constant && folded(feature.column) == folded(time.name);
  };
  if (std::ranges::none_of(map.preparation.features, is_of_time)) return;
  notes.push_back(fmt::format(
      "{} is a feature of the map, so rows move merely because time passes; to see real changes, "
      "train again with it as a ⟦label⟧",
      quote(time.name)));
}

}  // namespace

const Column& grouping_column(const Table& table, const std::string& by) {
  const std::vector<std::size_t> columns = ColumnFinder(table).find_all({by}, "⟦by⟧");
  if (columns.size() != 1) fail("⟦by⟧ takes one column");
  return table.columns[columns[0]];
}

void Tracks::for_each_step(const Placement& placement,
                           const std::function<void(std::size_t, std::size_t)>& visit) const {
  for (const std::vector<std::size_t>& own : rows) {
    for (std::size_t i = 1; i < own.size(); ++i) {
      if (placement.winners[own[i - 1]] == no_unit || placement.winners[own[i]] == no_unit) {
        continue;
      }
      if (!follows_gap.empty() && follows_gap[times.of_row[own[i]]]) continue;
      visit(own[i - 1], own[i]);
    }
  }
}

Tracks tracks_of(const Map& map, const Table& table, const Grouping& grouping) {
  Tracks tracks;
  tracks.times = grouping.time.empty()
                     ? row_numbers(table.rows)
                     : joint_levels(table, grouping.time, "⟦time⟧", [&](const Column& column) {
                         note_time_as_feature(map, column, tracks.notes);
                         return levels_in_time(table, column, tracks.notes);
                       });
  if (const Column* own = time_column(table); own != nullptr && own->name == tracks.times.column) {
    tracks.follows_gap = gaps_before(tracks.times.names, table.fields->calendar);
  }
  find_subjects(map, table, grouping, tracks);
  tracks.rows = rows_of_subjects(tracks.subjects, tracks.times);
  std::size_t left_out = table.rows;
  for (const std::vector<std::size_t>& own : tracks.rows) left_out -= own.size();
  if (left_out > 0) {
    tracks.notes.push_back(
        fmt::format("the movement leaves out {} with no time or no id", counted(left_out, "row")));
  }
  if (const std::size_t ties = tied_rows(tracks.rows, tracks.times); ties > 0) {
    tracks.notes.push_back(fmt::format(
        "a subject's time recurs in {}, so there the table's order is kept", counted(ties, "row")));
  }
  if (!has_steps(tracks.rows)) tracks.notes.emplace_back("no subject has two rows, so none moves");
  return tracks;
}

Tracks tracks_in_time(const Table& table, const Column& times) {
  Tracks tracks;
  tracks.times = levels_in_time(table, times, tracks.notes);
  tracks.follows_gap = gaps_before(tracks.times.names, table.fields->calendar);
  tracks.rows = rows_of_subjects({}, tracks.times);
  if (tied_rows(tracks.rows, tracks.times) == 0) return tracks;
  tracks.rows.clear();
  const std::vector<std::size_t>& levels = tracks.times.of_row;
  for (std::size_t row = 0; row < levels.size(); ++row) {
    if (levels[row] == Levels::none) continue;
    if (row == 0 || levels[row] <= levels[row - 1]) tracks.rows.emplace_back();
    tracks.rows.back().push_back(row);
  }
  return tracks;
}

Matrix<std::size_t> cluster_transitions(const Map& map, const Placement& placement,
                                        const Tracks& tracks) {
  const std::size_t count = cluster_count(map.clusters);
  Matrix<std::size_t> steps(count, count);
  if (count == 0) return steps;
  tracks.for_each_step(placement, [&](std::size_t row, std::size_t next) {
    ++steps(map.clusters[placement.winners[row]], map.clusters[placement.winners[next]]);
  });
  return steps;
}

std::vector<Journey> journeys_of(const Map& map, const Placement& placement, const Tracks& tracks) {
  const auto is_placed = [&](std::size_t row) { return placement.winners[row] != no_unit; };
  const auto cluster_of = [&](std::size_t row) {
    return map.clusters.empty() ? Cluster{0} : map.clusters[placement.winners[row]];
  };
  std::vector<Journey> journeys;
  std::vector<double> lengths(tracks.rows.size());
  for (std::size_t subject = 0; subject < tracks.rows.size(); ++subject) {
    const std::vector<std::size_t>& own = tracks.rows[subject];
    if (std::ranges::count_if(own, is_placed) < 2) continue;
    const std::size_t first = *std::ranges::find_if(own, is_placed);
    const std::size_t last = *std::find_if(own.rbegin(), own.rend(), is_placed);
    journeys.push_back({subject, first, last, cluster_of(first), cluster_of(last)});
    const Point a = map.lattice.position(placement.winners[first]);
    const Point b = map.lattice.position(placement.winners[last]);
    lengths[subject] = std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  }
  std::ranges::stable_sort(journeys, std::greater<>(),
                           [&](const Journey& each) { return lengths[each.subject]; });
  return journeys;
}

}  // namespace tessom
