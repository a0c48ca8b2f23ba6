// How well a map fits a table's rows, in prepared units.
#pragma once

#include <optional>
#include <string>

#include "tessom/measure/scores.h"
#include "tessom/model/placement.h"
#include "tessom/search/errors.h"

namespace tessom {

// All three errors, for the price of one.
inline Errors score(const Map& map, const Table& table) {
  return errors_of(map.lattice, place(map, table));
}

// The errors and whichever further measures `options` names.
Scores score(const Map& map, const Table& table, const ScoreOptions& options);

// Each row's class, for purity: from the column `name`, or else from the first label in which some
// value repeats. It is empty if there is no such label.
Texts class_labels(const Preparation& preparation, const Table& table,
                   const std::optional<std::string>& name,
                   std::vector<std::string>* notes = nullptr);

inline double mse(const Map& map, const Table& table) {
  return score(map, table).mse;
}

inline double quantization_error(const Map& map, const Table& table) {
  return score(map, table).quantization_error;
}

inline double topographic_error(const Map& map, const Table& table) {
  return score(map, table).topographic_error;
}

}  // namespace tessom
