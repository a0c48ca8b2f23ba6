// Writes where rows fall on a map, as CSV.
#include <algorithm>
#include <iterator>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tessom/model/imputation.h"
#include "tessom/model/placement.h"
#include "tessom/model/prototype_table.h"
#include "tessom/table/csv/csv_writer.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

// The number and the position of each unit, and last of `no_unit`.
std::vector<std::string> fields_of_units(const Lattice& lattice) {
  std::vector<std::string> fields;
  for (Unit unit = 0; unit <= lattice.units(); ++unit) {
    fields.push_back(CsvWriter::text_of_fields([&](CsvWriter& csv) {
      write_unit(lattice, unit < lattice.units() ? unit : no_unit, csv);
    }));
  }
  return fields;
}

void write_place(const Map& map, const std::vector<std::string>& units, const Placement& placement,
                 std::size_t row, CsvWriter& csv) {
  const Unit unit = placement.winners[row];
  csv.fields(unit == no_unit ? units.back() : units[unit]);
  csv.number(placement.distances[row]);
  csv.number(unit == no_unit || map.clusters.empty() ? missing_value : map.clusters[unit]);
  csv.number(placement.misfits.empty() ? missing_value : placement.misfits[row]);
}

void write_continuous_place(const Placement& placement, std::size_t axes, std::size_t row,
                            CsvWriter& csv) {
  for (std::size_t i = row * axes; i < (row + 1) * axes; ++i) {
    csv.number(placement.places.empty() ? missing_value : placement.places[i]);
  }
}

void write_cells(const std::vector<Imputation::Cell>& cells, CsvWriter& csv) {
  for (const Imputation::Cell& cell : cells) {
    const auto* const number = std::get_if<double>(&cell);
    number ? csv.number(*number) : csv.text(std::get<std::string_view>(cell));
  }
}

}  // namespace

void write_placement_csv(const Map& map, const Table& table, const Placement& placement,
                         Output& output, bool impute, bool header, std::size_t threads) {
  const std::size_t axes = map.lattice.axes();
  std::vector<std::string> names = place_columns(map.lattice);
  std::ranges::copy(unit_columns(map.lattice), std::back_inserter(names));
  names.insert(names.end(), {"distance", "cluster", "misfit"});
  const auto own = static_cast<std::ptrdiff_t>(names.size());
  std::vector<Texts> labels;
  for (const Column* column : carried_columns(map.preparation, table)) {
    names.push_back(column->name);
    labels.push_back(text_of(table, *column));
  }
  const auto before_features = static_cast<std::ptrdiff_t>(names.size());
  std::optional<Imputation> imputation;
  if (impute) {
    for (const auto& column : imputation.emplace(map, table).columns()) {
      names.push_back(column.name);
    }
  }
  // A column that is itself named "unit" gives way.
  names = made_unique(std::move(names));
  std::rotate(names.begin(), names.begin() + own, names.begin() + before_features);
  const auto places = names.begin() + (before_features - own);
  std::rotate(places, places + static_cast<std::ptrdiff_t>(axes), names.end());

  if (header) {
    CsvWriter csv(output);
    for (const std::string& name : names) csv.text(name);
    csv.end_row();
  }
  std::size_t row_bytes = 16 * names.size();
  for (const Texts& label : labels) {
    row_bytes += label.bytes() / std::max<std::size_t>(table.rows, 1);
  }
  const std::vector<std::string> units = fields_of_units(map.lattice);
  std::mutex imputation_mutex;
  const auto write_run = [&](std::size_t first, std::size_t last, CsvWriter& csv) {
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
      csv.end_row();
    }
  };
  CsvWriter::write_rows(output, table.rows, row_bytes, threads, write_run);
}

}  // namespace tessom
