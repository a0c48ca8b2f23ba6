// The maps of SOM_PAK (.cod) and of ESOM and Somoclu (.wts, .umx, .bm).
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tessom/core/file.h"
#include "tessom/core/output.h"
#include "tessom/model/map.h"

namespace tessom {

// A .cod or a .wts, as a map with no scaling.
Map read_codebook(File file, std::vector<std::string>& notes);

// These return notes on what the format cannot hold.
std::vector<std::string> write_cod(const Map& map, Output& output);
std::vector<std::string> write_wts(const Map& map, Output& output);

// A height for each unit.
void write_umx(const Lattice& lattice, std::span<const double> heights, Output& output);

// Each row's key in its .lrn file or else its number, and its winner. Numbers count from 0, as
// Somoclu's do. A row with no unit is left out.
void write_bm_rows(const Lattice& lattice, const Table& table, std::span<const Unit> winners,
                   std::size_t first_row, Output& output);
// It comes before those, and counts the rows that have a unit.
void write_bm_header(const Lattice& lattice, std::size_t placed_rows, Output& output);

}  // namespace tessom
