// Where a text file can be cut between rows, so that several readers can share it.
#pragma once

#include "tessom/core/file.h"
#include "tessom/table/csv/layout.h"

namespace tessom {

// Moves each end forward to the start of a row. The header and the first row stay with the first
// byte, and so does all of a file that can be read only from its start, as a gzipped one can.
ByteRange whole_rows(const File& file, const Layout& layout, ByteRange bytes);

}  // namespace tessom
