// What sets clusters of sparse rows apart. Most of a column's values are 0 everywhere, so its ranks
// say little. A cluster's top terms are the columns whose mean in it most exceeds the others'.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tessom/cluster/explanation.h"

namespace tessom {

inline constexpr std::size_t usual_top_terms = 8;

// For each cluster, the names of at most `most`, the strongest first. `winners` are those of the
// table's rows. Throws unless the rows and the map are sparse.
std::vector<std::vector<std::string>> top_terms(const Map& map, const Table& table,
                                                std::span<const Unit> winners,
                                                std::size_t most = usual_top_terms);

// Sets the traits, each with the share of rows that have the term, and the typical rows.
void add_terms(const Map& map, const PlacedRows& placed, std::vector<ClusterProfile>& profiles);

// The names of a prepared row's greatest values.
std::vector<std::string> top_terms(const Preparation& preparation, const SparseRow& row,
                                   std::size_t most);

// For each unit, the term in which its prototype most exceeds the mean prototype.
std::vector<std::string> terms_of_units(const Map& map);

// The values of only these features, in the data's own units. The table must stay sparse.
SparseRows term_values(const Map& map, const Table& table, std::span<const std::size_t> features);

// A map and some of its rows, dense, on only the columns that vary most among those rows.
struct Narrowed {
  Map map;
  PlacedRows placed;
  std::vector<std::size_t> features;  // Of the whole map.
};
Narrowed narrowed(const Map& map, const PlacedRows& placed, std::span<const std::size_t> rows);

}  // namespace tessom
