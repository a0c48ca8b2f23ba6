// Where rows fall on a map.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/model/map.h"
#include "tessom/search/placement.h"
#include "tessom/table/read.h"
#include "tessom/table/table.h"

namespace tessom {

struct PlaceOptions {
  bool runners_up = true;   // The topographic error needs them. Winners alone are found faster.
  std::size_t threads = 0;  // 0: all usable cores.
  bool misfits = false;
  bool distances = true;  // Otherwise they may be left out.
  bool places = false;    // Continuous ones, between the units.
};

// The table's rows, as the map's preparation and geometry need them.
Prepared prepare(const Map& map, const Table& table, std::size_t threads = 0);

Placement place(const Map& map, const Table& table, const PlaceOptions& options = {});
Placement place(const Map& map, const Prepared& rows, const PlaceOptions& options = {});

struct PlacedRows {
  Prepared rows;
  Placement placement;
};

PlacedRows prepare_and_place(const Map& map, const Table& table, const PlaceOptions& options = {});

// From every row to every unit.
Matrix<double> all_distances(const Map& map, const Table& table, std::vector<std::string>& notes,
                             std::size_t threads = 0);

// map_x, map_y and perhaps map_z: the names of a continuous place's coordinates.
std::vector<std::string> place_columns(const Lattice& lattice);

// The table's ids and then its labels: those that the map names, and any other text.
std::vector<const Column*> carried_columns(const Preparation& preparation, const Table& table);

// Those and the features, for ReadOptions::in_use.
ColumnsInUse columns_to_place(const Preparation& preparation);

}  // namespace tessom
