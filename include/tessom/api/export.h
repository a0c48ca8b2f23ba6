// Writes a map, or the rows' places on it, in the format that a file's extension names.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tessom/model/map.h"
#include "tessom/model/placement.h"

namespace tessom {

// .csv, .npy, .cod, .wts, .umx or .geojson. Returns notes on what that format cannot hold.
std::vector<std::string> export_map(const Map& map, const std::filesystem::path& path);

// Whether the rows' places go there as .bm and not as CSV. Throws if they can go as neither.
bool is_bm_path(const std::filesystem::path& path, bool impute);

// .bm, or else CSV, which with `impute` also has the features with their missing values filled.
void export_placement(const Map& map, const Table& table, const Placement& placement,
                      const std::filesystem::path& path, bool impute = false);

}  // namespace tessom
