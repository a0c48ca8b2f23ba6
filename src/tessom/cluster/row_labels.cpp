#include "tessom/cluster/row_labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "tessom/core/text.h"
#include "tessom/table/names.h"
#include "tessom/table/several.h"

namespace tessom {
namespace {

std::optional<Classes> classes_in(const std::string& column, const Texts& cells, std::size_t rows) {
  std::set<std::string_view> distinct;
  for (std::size_t row = 0; row < rows && distinct.size() <= most_classes; ++row) {
    if (!cells[row].empty()) distinct.insert(cells[row]);
  }
  if (distinct.empty() || distinct.size() > std::min(most_classes, rows / 2)) return {};
  Classes classes = {column, {distinct.begin(), distinct.end()}, {}};
  for (std::size_t row = 0; row < rows; ++row) {
    const auto at = std::lower_bound(classes.names.begin(), classes.names.end(), cells[row]);
    classes.of_row.push_back(
        cells[row].empty() ? Classes::none : static_cast<std::uint8_t>(at - classes.names.begin()));
  }
  return classes;
}

// Contact details and free text, by the column's name or by its first cells.
bool seems_private(const Column* column) {
  const std::string name = folded(column->name);
  for (const char* word :
       {"mail", "phone", "address", "ssn", "password", "remark", "comment", "note"}) {
    if (name.find(word) != std::string::npos) return true;
  }
  std::size_t cells = 0;
  std::size_t marked = 0;
  for (std::size_t row = 0; row < column->text.size() && cells < 100; ++row) {
    const std::string_view cell = column->text[row];
    cells += cell.empty() ? 0 : 1;
    marked += cell.find('@') != std::string_view::npos || std::ranges::count(cell, ' ') > 3 ? 1 : 0;
  }
  return 2 * marked > cells;
}

}  // namespace

Matrix<double> Classes::shared_with(const Placement& placement, std::size_t parts,
                                    const std::vector<Cluster>& part_of_unit) const {
  Matrix<double> shared(parts, names.size());
  for (std::size_t row = 0; row < of_row.size(); ++row) {
    if (of_row[row] == none || !placement.counts(row)) continue;
    const Unit unit = placement.winners[row];
    shared(part_of_unit.empty() ? unit : part_of_unit[unit], of_row[row]) += placement.weight(row);
  }
  return shared;
}

RowLabels::RowLabels(const Map& map, const Table& table)
    : RowLabels(table, carried_columns(map.preparation, table)) {}

RowLabels RowLabels::for_report(const Map& map, const Table& table) {
  std::vector<const Column*> columns = carried_columns(map.preparation, table);
  std::vector<std::string> shown = map.preparation.named_labels;
  if (!map.preparation.has_named_features) {
    std::vector<const Column*> harmless = columns;
    std::erase_if(harmless, seems_private);
    const RowLabels all(table, harmless);
    if (all.has_names()) shown.push_back(all.columns_[all.naming_]);
    for (const Classes& classes : all.classes_) shown.push_back(classes.column);
  }
  const ColumnFinder finder(table);
  std::set<const Column*> kept;
  for (const std::string& name : shown) {
    if (const auto index = finder.find(name)) kept.insert(&table.columns[*index]);
  }
  std::erase_if(columns, [&](const Column* column) { return !kept.contains(column); });
  return {table, columns};
}

RowLabels::RowLabels(const Table& table, const std::vector<const Column*>& columns) {
  bool is_named_in_words = false;
  for (const Column* column : columns) {
    columns_.push_back(column->name);
    cells_.push_back(text_of(table, *column));
    if (auto classes = classes_in(column->name, cells_.back(), table.rows)) {
      if (classes->names.size() > 1) classes_.push_back(std::move(*classes));
    } else if (column->kind != ColumnKind::empty && !is_named_in_words &&
               (!has_names() || column->kind == ColumnKind::text)) {
      naming_ = columns_.size() - 1;
      is_named_in_words = column->kind == ColumnKind::text;
    }
    if (column->name == file_column && table.files.size() > 1) {
      add_times(levels_as_met(table, *column));
    }
  }
}

std::string RowLabels::name(std::size_t row) const {
  if (has_names() && !cell(row, naming_).empty()) {
    std::string own = printable(cell(row, naming_));
    const bool has_time = !times_.of_row.empty() && times_.of_row[row] != Levels::none &&
                          times_.column != columns_[naming_];
    return has_time ? fmt::format("{} ({})", own, printable(times_.names[times_.of_row[row]]))
                    : own;
  }
  const std::size_t of_class = classes_.empty() ? Classes::none : classes_[0].of_row[row];
  if (of_class == Classes::none) return fmt::format("row {}", row + 1);
  return fmt::format("row {} ({})", row + 1, printable(classes_[0].names[of_class], 30));
}

void RowLabels::add_times(Levels times) {
  times.names = times.short_names();
  times_ = std::move(times);
}

std::size_t commonest_class(std::span<const double> weights) {
  const auto most = std::ranges::max_element(weights);
  return *most > 0 ? static_cast<std::size_t>(most - weights.begin()) : Classes::none;
}

}  // namespace tessom
