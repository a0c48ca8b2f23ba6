#include "tessom/model/prototype_table.h"

#include "tessom/core/fail.h"
#include "tessom/model/typical_rows.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/table/csv/csv_writer.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

// A feature that is itself named "unit" becomes "unit_2".
std::vector<std::string> after_others(std::vector<std::string> others,
                                      const std::vector<std::string>& features) {
  others.insert(others.end(), features.begin(), features.end());
  return made_unique(std::move(others));
}

}  // namespace

std::vector<std::string> unit_columns(const Lattice& lattice) {
  std::vector<std::string> names = {"unit", "grid_x", "grid_y", "grid_z"};
  names.resize(1 + lattice.axes());
  return names;
}

std::vector<double> unit_cells(const Lattice& lattice, Unit unit) {
  std::vector<double> cells(1 + lattice.axes(), missing_value);
  if (unit == no_unit) return cells;
  cells[0] = unit;
  for (std::size_t axis = 0; axis < lattice.axes(); ++axis) {
    cells[1 + axis] = lattice.coordinates(axis)[unit];
  }
  return cells;
}

void write_prediction(const Target& target, Unit unit, RowWriter& csv) {
  if (target.type() == TargetType::classes) {
    return csv.text(unit == no_unit ? std::string_view()
                                    : target.class_name(target.class_of(unit)));
  }
  for (const double value : target.predicted(unit)) {
    csv.number(unit == no_unit ? missing_value : value);
  }
}

void write_prototypes_csv(const Map& map, Output& output) {
  CsvWriter csv(output);
  const std::vector<std::string> typical = typical_row_names(map);
  std::vector<std::string> first = unit_columns(map.lattice);
  if (!typical.empty()) first.emplace_back("typical_row");
  std::vector<std::string> names = after_others(std::move(first), map.preparation.feature_names());
  if (map.target) names = after_others(std::move(names), map.target->predicted_names());
  for (const std::string& name : names) {
    csv.text(name);
  }
  csv.end_row();
  const Matrix<double> values = in_data_units(map);
  for (Unit unit = 0; unit < values.rows(); ++unit) {
    for (const double cell : unit_cells(map.lattice, unit)) csv.number(cell);
    if (!typical.empty()) csv.text(typical[unit]);
    for (const double value : values.row(unit)) csv.number(value);
    if (map.target) write_prediction(*map.target, unit, csv);
    csv.end_row();
  }
}

Matrix<double> prototypes_in(const Table& table, const Preparation& preparation) {
  std::vector<std::string> others = column_names(table);
  const bool is_export = others.size() > 3 && others[0] == "unit" && others[1] == "grid_x";
  const std::size_t skipped = is_export ? 3 : 0;
  others.resize(skipped);
  const std::vector<std::string> names = after_others(others, preparation.feature_names());

  // Every feature is read as a plain number, a category's share too.
  Preparation plain = {.scaling = Scaling::none, .has_names = preparation.has_names};
  for (const std::string& name : std::span(names).subspan(skipped)) {
    plain.features.push_back({name});
  }
  return RawFeatures(table, plain).block(0, table.rows);
}

Matrix<double> prototypes_in(const Map& map, const Preparation& preparation) {
  const Matrix<double> values = in_data_units(map);
  auto numbers = std::make_shared<StoredNumbers>(values.columns());
  numbers->append(values.values());
  Table table = {.source = "the starting map", .rows = values.rows(), .numbers = numbers};
  table.has_names = map.preparation.has_names;
  for (const std::string& name : map.preparation.feature_names()) {
    table.columns.push_back(
        {.name = name, .kind = ColumnKind::number, .slot = table.columns.size()});
  }
  return prototypes_in(table, preparation);
}

}  // namespace tessom
