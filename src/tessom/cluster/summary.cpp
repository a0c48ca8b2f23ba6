#include "tessom/cluster/summary.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "tessom/cluster/medians.h"
#include "tessom/cluster/names.h"
#include "tessom/cluster/terms.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/sparse_preparation.h"
#include "tessom/table/arrays.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

// A table, column by column.
class ColumnsSoFar {
 public:
  explicit ColumnsSoFar(std::size_t rows) : arrays_{.source = "the summary", .rows = rows} {}

  void add(Matrix<double> numbers, const std::vector<std::string>& names) {
    const auto owner = std::make_shared<const Matrix<double>>(std::move(numbers));
    arrays_.parts.emplace_back(
        NumberArray{.first = owner->values().data(), .columns = names.size(), .owner = owner});
    arrays_.names.insert(arrays_.names.end(), names.begin(), names.end());
  }

  void add_numbers(const std::string& name, const std::function<double(std::size_t)>& value_of) {
    Matrix<double> numbers(arrays_.rows, 1);
    for (std::size_t row = 0; row < arrays_.rows; ++row) numbers(row, 0) = value_of(row);
    add(std::move(numbers), {name});
  }

  void add_whole(const std::string& name, const std::function<std::size_t(std::size_t)>& value_of) {
    whole_.push_back(arrays_.names.size());
    add_numbers(name, [&](std::size_t row) { return static_cast<double>(value_of(row)); });
  }

  void add_text(const std::string& name, const std::function<std::string(std::size_t)>& text_of_row,
                ColumnKind kind = ColumnKind::text) {
    TextArray text = {{}, kind};
    for (std::size_t row = 0; row < arrays_.rows; ++row) text.cells.push_back(text_of_row(row));
    arrays_.parts.emplace_back(std::move(text));
    arrays_.names.push_back(name);
  }

  Table table() && {
    if (arrays_.rows > 0) {
      Table made = table_of(std::move(arrays_));
      for (Column& column : made.columns) column.whole.reset();
      for (const std::size_t column : whole_) made.columns[column].whole.emplace();
      return made;
    }
    Table empty = {.source = arrays_.source, .numbers = std::make_shared<StoredNumbers>(0)};
    for (const std::string& name : made_unique(arrays_.names)) empty.columns.push_back({name});
    return empty;
  }

 private:
  Arrays arrays_;
  std::vector<std::size_t> whole_;
};

// A cell is a group's rows in a part of the map: a cluster or a unit.
struct SummaryCells {
  Levels groups;
  std::size_t parts = 0;
  std::vector<std::size_t> of_row = {};  // `Levels::none` for a row with no unit.

  std::size_t count() const { return std::max<std::size_t>(groups.names.size(), 1) * parts; }
};

// The rows that lack a group are one too, which has no name.
Levels groups_of_all_rows(const Table& table, const std::string& by) {
  if (by.empty()) return {};
  Levels groups = sorted_levels(table, grouping_column(table, by));
  if (std::ranges::count(groups.of_row, Levels::none) == 0) return groups;
  std::ranges::replace(groups.of_row, Levels::none, groups.names.size());
  groups.names.emplace_back();
  return groups;
}

constexpr std::size_t most_summarized_terms = 100;

// Nearly every median of sparse rows is 0, so these are means, of the most telling terms.
void add_term_means(const Map& map, const Table& table, const Placement& placement,
                    const SummaryCells& cells, ColumnsSoFar& columns) {
  const std::vector<std::size_t> terms = telling_features(map, most_summarized_terms);
  const SparseRows rows = term_values(map, table, terms);
  Matrix<double> means(cells.count(), terms.size());
  std::vector<double> weights(cells.count());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (cells.of_row[row] == Levels::none) continue;
    weights[cells.of_row[row]] += placement.weight(row);
    for (const auto [column, value] : rows.row(row).nonzeros()) {
      means(cells.of_row[row], column) += placement.weight(row) * value;
    }
  }
  for (std::size_t cell = 0; cell < weights.size(); ++cell) {
    for (double& mean : means.row(cell)) {
      mean = weights[cell] > 0 ? mean / weights[cell] : missing_value;
    }
  }
  std::vector<std::string> names(terms.size());
  std::ranges::transform(terms, names.begin(),
                         [&](auto k) { return map.preparation.features[k].name(); });
  columns.add(std::move(means), names);
}

void check_summary_size(const Map& map, const SummaryCells& cells, bool has_time) {
  const std::size_t columns =
      5 + (map.preparation.is_sparse() ? most_summarized_terms : map.preparation.features.size()) +
      (has_time ? cells.parts : 0);
  if (cells.count() <= most_summary_cells / columns) return;
  fail("the summary would have {} rows of {} columns, and the limit is {} cells", cells.count(),
       columns, most_summary_cells);
}

void add_groups(const Table& table, const SummaryCells& cells, ColumnsSoFar& columns) {
  const Levels& groups = cells.groups;
  if (groups.names.empty()) return;
  const Column& column = grouping_column(table, groups.column);
  // A column of its own must not take the name of one that every summary has.
  const bool is_taken = is_listed(column.name, {"cluster,unit,rows,percent,cluster_name"});
  const std::string name = (is_taken ? "by_" : "") + column.name;
  const auto group_of = [&](std::size_t cell) { return groups.names[cell / cells.parts]; };
  const bool are_numbers = std::ranges::all_of(groups.names, [](const std::string& each) {
    return each.empty() || (parse_number(each) && read_cell(each).spelling != Spelling::code);
  });
  if (!column.is_numeric() || !are_numbers) {
    return columns.add_text(name, group_of, column.is_numeric() ? ColumnKind::text : column.kind);
  }
  const auto is_whole = [](const std::string& each) {
    return each.size() < 16 && parse_count(each);
  };
  if (std::ranges::all_of(groups.names, is_whole)) {
    return columns.add_whole(
        name, [&](std::size_t cell) { return parse_count(group_of(cell)).value_or(0); });
  }
  columns.add_numbers(
      name, [&](std::size_t cell) { return parse_number(group_of(cell)).value_or(missing_value); });
}

void add_sizes(const SummaryCells& cells, const Placement& placement, ColumnsSoFar& columns) {
  std::vector<std::size_t> rows(cells.count());
  std::vector<double> weights(cells.count());
  std::vector<double> of_group(cells.count() / cells.parts);
  for (std::size_t row = 0; row < cells.of_row.size(); ++row) {
    const std::size_t cell = cells.of_row[row];
    if (cell == Levels::none) continue;
    ++rows[cell];
    weights[cell] += placement.weight(row);
    of_group[cell / cells.parts] += placement.weight(row);
  }
  columns.add_whole("rows", [&](std::size_t cell) { return rows[cell]; });
  columns.add_numbers("percent", [&](std::size_t cell) {
    const double total = of_group[cell / cells.parts];
    return total > 0 ? 100 * weights[cell] / total : missing_value;
  });
}

Matrix<std::size_t> add_steps(const SummaryCells& cells, const Placement& placement,
                              const Tracks& tracks, ColumnsSoFar& columns) {
  Matrix<std::size_t> of_cells(cells.count(), cells.parts);
  Matrix<std::size_t> of_parts(cells.parts, cells.parts);
  tracks.for_each_step(placement, [&](std::size_t row, std::size_t next) {
    ++of_cells(cells.of_row[row], cells.of_row[next] % cells.parts);
    ++of_parts(cells.of_row[row] % cells.parts, cells.of_row[next] % cells.parts);
  });
  for (std::size_t part = 0; part < cells.parts; ++part) {
    columns.add_whole(fmt::format("to_{}", part),
                      [&](std::size_t cell) { return of_cells(cell, part); });
  }
  return of_parts;
}

Table moves_table(const Map& map, const Placement& placement, const Tracks& tracks) {
  std::vector<Journey> moves = journeys_of(map, placement, tracks);
  std::erase_if(moves, [](const Journey& each) { return !each.changes_cluster(); });
  const std::vector<std::string> names = names_of_clusters(map);
  const auto time_of = [&](std::size_t row) {
    return tracks.times.names[tracks.times.of_row[row]];
  };
  ColumnsSoFar columns(moves.size());
  columns.add_text(tracks.subjects.column,
                   [&](std::size_t i) { return tracks.subjects.names[moves[i].subject]; });
  columns.add_text("first_time", [&](std::size_t i) { return time_of(moves[i].first); });
  columns.add_text("last_time", [&](std::size_t i) { return time_of(moves[i].last); });
  columns.add_whole("from", [&](std::size_t i) { return moves[i].from; });
  columns.add_whole("to", [&](std::size_t i) { return moves[i].to; });
  columns.add_text("from_name", [&](std::size_t i) { return names[moves[i].from]; });
  columns.add_text("to_name", [&](std::size_t i) { return names[moves[i].to]; });
  return std::move(columns).table();
}

void add_clusters(const Map& map, const SummaryCells& cells, bool of_units, ColumnsSoFar& columns) {
  if (map.clusters.empty()) return;
  const auto cluster_of = [&](std::size_t cell) -> std::size_t {
    return of_units ? map.clusters[cell % cells.parts] : cell % cells.parts;
  };
  if (of_units) columns.add_whole("cluster", cluster_of);
  const std::vector<std::string> names = names_of_clusters(map);
  columns.add_text("cluster_name", [&](std::size_t cell) { return names[cluster_of(cell)]; });
}

}  // namespace

ClusterSummary summarize(const Map& map, const Table& table, const SummaryOptions& options) {
  const auto& [grouping, of_units, threads] = options;
  if (!of_units && map.clusters.empty()) fail("the map has no clusters; ⟦units⟧ needs none");
  if (!grouping.id.empty() && grouping.time.empty()) fail("⟦id⟧ needs ⟦time⟧");
  SummaryCells cells = {groups_of_all_rows(table, grouping.by),
                        of_units ? map.lattice.units() : cluster_count(map.clusters)};
  check_summary_size(map, cells, !grouping.time.empty());
  std::optional<Tracks> tracks;
  if (!grouping.time.empty()) tracks = tracks_of(map, table, grouping);

  const Placement placement =
      place(map, table, {.runners_up = false, .threads = threads, .distances = false});
  cells.of_row.assign(table.rows, Levels::none);
  for (std::size_t row = 0; row < table.rows; ++row) {
    const Unit unit = placement.winners[row];
    if (unit == no_unit) continue;
    const std::size_t group = grouping.by.empty() ? 0 : cells.groups.of_row[row];
    cells.of_row[row] = group * cells.parts + (of_units ? unit : map.clusters[unit]);
  }

  ColumnsSoFar columns(cells.count());
  add_groups(table, cells, columns);
  columns.add_whole(of_units ? "unit" : "cluster",
                    [&](std::size_t cell) { return cell % cells.parts; });
  add_sizes(cells, placement, columns);
  add_clusters(map, cells, of_units, columns);
  ClusterSummary summary;
  summary.notes = placement.notes;
  if (stays_sparse(table, map.preparation)) {
    add_term_means(map, table, placement, cells, columns);
    summary.notes.push_back(fmt::format("for sparse rows it gives means, of up to {} telling terms",
                                        most_summarized_terms));
  } else if (!map.preparation.is_relational()) {
    columns.add(medians_of_sets(map, table, placement, cells.of_row, cells.count(), threads),
                map.preparation.feature_names());
  }
  if (tracks) {
    summary.transitions = add_steps(cells, placement, *tracks, columns);
    summary.notes.insert(summary.notes.end(), tracks->notes.begin(), tracks->notes.end());
    if (!tracks->subjects.names.empty() && !map.clusters.empty()) {
      summary.moves = moves_table(map, placement, *tracks);
    }
  }
  summary.table = std::move(columns).table();
  return summary;
}

}  // namespace tessom
