// What leads the report of a map of fields: its types, their frequencies, and their transitions.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/geo/regions.h"
#include "tessom/model/map.h"

namespace tessom {

struct FieldSections {
  std::string headline = {};  // "12 types of Mean sea level pressure"
  std::string reasons = {};
  std::string types = {};  // HTML, as is the rest.
  std::string over_time = {};
};

struct FieldSectionOptions {
  const std::vector<Polygon>& coast;
  std::string by;  // A column that groups the rows, or nothing.
  std::size_t threads = 0;
};

FieldSections field_sections(const Map& map, const Table& table, const FieldSectionOptions& options,
                             std::vector<std::string>& notes);

}  // namespace tessom
