// Parquet and Feather files. Their columns have types, and only those in use are decoded.
#pragma once

#include "tessom/table/read.h"

namespace tessom {

Table read_parquet(File file, const ReadOptions& options);
Table read_feather(File file, const ReadOptions& options);

}  // namespace tessom
