// NetCDF files, classic and 4.
#pragma once

#include "tessom/core/file.h"
#include "tessom/table/read.h"

namespace tessom {

Table read_netcdf(File file, const ReadOptions& options);

}  // namespace tessom
