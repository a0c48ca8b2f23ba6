// Each unit's mean field or picture, laid out as the lattice.
#pragma once

#include <string>
#include <vector>

#include "tessom/geo/regions.h"
#include "tessom/model/field_types.h"

namespace tessom {

struct FieldsStyle {
  bool anomaly = false;                 // The difference from the mean of all.
  std::vector<Polygon> coast = {};      // Land, in longitudes and latitudes.
  std::vector<std::string> shown = {};  // Variables, or their levels. Default: the first few.
};

// `table` may be null.
std::string fields_svg(const Map& map, const Table* table, const FieldsStyle& style,
                       std::vector<std::string>& notes, std::size_t threads = 0);

// To stand in a page.
std::string fields_element(const Map& map, const FieldTypes& types, const FieldsStyle& style,
                           std::vector<std::string>& notes, std::size_t threads = 0);

}  // namespace tessom
