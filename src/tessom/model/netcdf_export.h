// The prototypes of a map of fields, on their grid.
#pragma once

#include <filesystem>

#include "tessom/model/map.h"

namespace tessom {

// It replaces only a file that it wrote, since any other NetCDF file may be the data.
void write_netcdf(const Map& map, const std::filesystem::path& path);

}  // namespace tessom
