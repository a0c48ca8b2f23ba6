// Where rows fall on a map.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/core/output.h"
#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

// A row with nothing known has `no_unit`, and NaN for a distance.
struct Placement {
  std::vector<Unit> winners;
  std::vector<Unit> runners_up;
  std::vector<double> distances;
  std::vector<double> weights;  // Empty where rows weigh alike.
  std::vector<std::string> notes;
  std::vector<double> misfits = {};  // Empty unless asked for, of a map that has a usual fit.

  double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }

  // Whether the row has a unit and some weight, and how many have.
  bool counts(std::size_t row) const { return winners[row] != no_unit && weight(row) > 0; }
  std::size_t counted_rows() const;
};

struct PlaceOptions {
  bool runners_up = true;   // The topographic error needs them. Winners alone are found faster.
  std::size_t threads = 0;  // 0: all usable cores.
  bool misfits = false;
};

Placement place(const Map& map, const Table& table, const PlaceOptions& options = {});
Placement place(const Map& map, const Prepared& rows, const PlaceOptions& options = {});

struct PlacedRows {
  Prepared rows;
  Placement placement;
};

PlacedRows prepare_and_place(const Map& map, const Table& table, const PlaceOptions& options = {});

// "no known feature", for a note.
std::string_view why_no_unit(const Preparation& preparation);

// The weight of each unit's rows.
std::vector<double> hits_of(const Lattice& lattice, const Placement& placement);

// The table's ids and then its labels: those that the map names, and any other text.
std::vector<const Column*> carried_columns(const Preparation& preparation, const Table& table);

// Those columns, and then each row's unit, its position, the distance to it, its cluster and the
// row's misfit. With `impute` the feature columns follow, their missing values filled from the
// winner.
void write_placement_csv(const Map& map, const Table& table, const Placement& placement,
                         Output& output, bool impute = false, bool header = true);

}  // namespace tessom
