#include "tessom/model/placement_csv.h"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tessom/model/imputation.h"
#include "tessom/model/prototype_table.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

// The number and the position of each unit, and last of `no_unit`.
std::vector<SharedCells> fields_of_units(const Lattice& lattice) {
  std::vector<SharedCells> fields;
  for (Unit unit = 0; unit < lattice.units(); ++unit) {
    fields.emplace_back(unit_cells(lattice, unit));
  }
  fields.emplace_back(unit_cells(lattice, no_unit));
  return fields;
}

void write_place(const Map& map, const std::vector<SharedCells>& units, const Placement& placement,
                 std::size_t row, RowWriter& csv) {
  const Unit unit = placement.winners[row];
  csv.numbers(unit == no_unit ? units.back() : units[unit]);
  csv.number(placement.distances[row]);
  csv.number(unit == no_unit || map.clusters.empty() ? missing_value : map.clusters[unit]);
  csv.number(placement.misfits.empty() ? missing_value : placement.misfits[row]);
}

void write_continuous_place(const Placement& placement, std::size_t axes, std::size_t row,
                            RowWriter& csv) {
  for (std::size_t i = row * axes; i < (row + 1) * axes; ++i) {
    csv.number(placement.places.empty() ? missing_value : placement.places[i]);
  }
}

std::vector<Heading> prediction_headings(const Map& map) {
  if (!map.target) return {};
  const bool has_classes = map.target->type() == TargetType::classes;
  std::vector<Heading> headings;
  for (const std::string& name : map.target->predicted_names()) {
    headings.push_back({name, has_classes ? CellType::text : CellType::real});
  }
  return headings;
}

void write_cluster_name(const Map& map, Unit unit, RowWriter& csv) {
  if (map.cluster_names.empty()) return;
  csv.text(unit == no_unit ? std::string_view() : map.cluster_names[map.clusters[unit]]);
}

void write_cells(const std::vector<Imputation::Cell>& cells, RowWriter& csv) {
  for (const Imputation::Cell& cell : cells) {
    const auto* const number = std::get_if<double>(&cell);
    number ? csv.number(*number) : csv.text(std::get<std::string_view>(cell));
  }
}

}  // namespace

std::vector<Heading> placement_headings(const Map& map, const Table& table, bool impute) {
  // In the order of their right to a name: a column that is itself named "unit" gives way.
  std::vector<Heading> headings;
  for (const std::string& name : place_columns(map.lattice)) headings.push_back({name});
  std::ranges::copy(prediction_headings(map), std::back_inserter(headings));
  const auto late = std::ssize(headings);
  for (const std::string& name : unit_columns(map.lattice)) {
    headings.push_back({name, name == "unit" ? CellType::whole : CellType::real});
  }
  headings.insert(headings.end(), {{"distance"}, {"cluster", CellType::whole}, {"misfit"}});
  const auto own = std::ssize(headings);
  for (const Column* column : carried_columns(map.preparation, table)) {
    headings.push_back({column->name, cell_type_of(*column, Role::label)});
  }
  const auto before_features = std::ssize(headings);
  if (impute) {
    for (const FeatureColumn& column : feature_columns_of(map.preparation)) {
      headings.push_back({column.name, column.is_categorical ? CellType::text : CellType::real});
    }
  }
  const auto named = map.cluster_names.empty() ? 0 : 1;
  if (named > 0) headings.push_back({"cluster_name", CellType::text});
  std::vector<std::string> names(headings.size());
  std::ranges::transform(headings, names.begin(), &Heading::name);
  for (auto heading = headings.begin(); std::string & name : made_unique(std::move(names))) {
    heading++->name = std::move(name);
  }
  std::rotate(headings.begin(), headings.begin() + own, headings.begin() + before_features);
  const auto places = headings.begin() + (before_features - own);
  std::rotate(places, places + late, headings.end() - named);
  return headings;
}

void write_placement(const Map& map, const Table& table, const Placement& placement, bool impute,
                     std::size_t threads, TableWriter& writer) {
  const std::size_t axes = map.lattice.axes();
  std::vector<Texts> labels;
  for (const Column* column : carried_columns(map.preparation, table)) {
    labels.push_back(text_of(table, *column));
  }
  std::optional<Imputation> imputation;
  const std::size_t features = impute ? imputation.emplace(map, table).columns().size() : 0;
  std::size_t row_bytes = 16 * (labels.size() + 2 * axes + 4 + features);
  for (const Texts& label : labels) {
    row_bytes += label.bytes() / std::max<std::size_t>(table.rows, 1);
  }
  const std::vector<SharedCells> units = fields_of_units(map.lattice);
  std::mutex imputation_mutex;
  const auto write_run = [&](std::size_t first, std::size_t last, RowWriter& csv) {
    std::vector<std::vector<Imputation::Cell>> filled;
    if (imputation) {
      const std::scoped_lock lock(imputation_mutex);
      for (std::size_t row = first; row < last; ++row) {
        filled.push_back(imputation->filled(row, placement.winners[row]));
      }
    }
    for (std::size_t row = first; row < last; ++row) {
      for (const Texts& label : labels) csv.text(label[row]);
      write_place(map, units, placement, row, csv);
      if (imputation) write_cells(filled[row - first], csv);
      write_continuous_place(placement, axes, row, csv);
      if (map.target) write_prediction(*map.target, placement.winners[row], csv);
      write_cluster_name(map, placement.winners[row], csv);
      csv.end_row();
    }
  };
  writer.write(table.rows, row_bytes, threads, write_run);
}

}  // namespace tessom
