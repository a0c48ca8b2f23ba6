// Writes a map in the format that a file's extension names.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tessom/model/map.h"

namespace tessom {

// .csv, .npy, .cod, .wts, .umx or .geojson. Returns notes on what that format cannot hold.
std::vector<std::string> export_map(const Map& map, const std::filesystem::path& path);

}  // namespace tessom
