// A map's prototypes as a table with a row for each unit, in the data's own units.
#pragma once

#include <string>
#include <vector>

#include "tessom/core/output.h"
#include "tessom/model/map.h"
#include "tessom/table/table.h"
#include "tessom/table/table_writer.h"

namespace tessom {

// unit, grid_x, grid_y and perhaps grid_z. They are empty for `no_unit`.
std::vector<std::string> unit_columns(const Lattice& lattice);
std::vector<double> unit_cells(const Lattice& lattice, Unit unit);

// Those columns, and then the features.
void write_prototypes_csv(const Map& map, Output& output);

// Prototypes in the data's units, matched by name to the features of `preparation`.
Matrix<double> prototypes_in(const Table& table, const Preparation& preparation);
Matrix<double> prototypes_in(const Map& map, const Preparation& preparation);

// A cell for each of its predicted_names(). They are empty for `no_unit`.
void write_prediction(const Target& target, Unit unit, RowWriter& csv);

}  // namespace tessom
