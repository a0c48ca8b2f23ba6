// NumPy's .npy files.
#pragma once

#include <cstddef>
#include <string_view>

#include "tessom/core/file.h"
#include "tessom/core/output.h"
#include "tessom/table/read.h"

namespace tessom {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

// Any type of real number, in either byte order and either layout. The rows stay in the file.
Table read_npy(File file, const ReadOptions& options);

// The values must follow, as doubles, row by row.
void write_npy_header(std::size_t rows, std::size_t columns, Output& output);

// Keeps the same share of the rows as `bytes` are of a file of this `size`.
void keep_rows_in(ByteRange bytes, std::uint64_t size, Table& table);

}  // namespace tessom
