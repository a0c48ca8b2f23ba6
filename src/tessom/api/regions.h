// Regions from the files that a user names.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tessom/geo/regions.h"

namespace tessom {

struct RegionFiles {
  std::vector<std::filesystem::path> forbid = {};
  std::vector<std::filesystem::path> within = {};
  std::optional<Coordinates> coordinates = {};  // Default: by the names of the two columns.

  bool empty() const { return forbid.empty() && within.empty(); }
};

Regions read_regions(const RegionFiles& files, Coordinates by_default = Coordinates::planar);

}  // namespace tessom
