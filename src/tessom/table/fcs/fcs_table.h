// A cytometer's FCS file as a table, with a row for each event.
#pragma once

#include "tessom/table/read.h"

namespace tessom {

// By its first bytes, or by its name.
bool is_fcs(const File& file);

// The values are on the instrument's scale. They are compensated only when they are read that way.
Table read_fcs(File file, const ReadOptions& options);

}  // namespace tessom
