// A text file to a table: finds the layout, reads the rows, and settles what the columns hold.
#pragma once

#include <string>

#include "tessom/core/file.h"
#include "tessom/table/read.h"

namespace tessom {

// Throws WrongEncoding if the file is not in `encoding`.
Table read_text_table(const File& file, const std::string& encoding, const ReadOptions& options);

}  // namespace tessom
