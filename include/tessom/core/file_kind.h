// The kinds of file that tessom writes. One kind never replaces another, so a forgotten name after
// -o cannot cost a file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace tessom {

enum class FileKind : std::uint8_t {
  model,
  checkpoint,
  figure,
  report,
  json,
  array,
  table,
  results,  // A table of units or prototypes, which must not replace a table of data.
  other
};

// Throws if the path's extension, or the file that is there, is of another kind. A table or results
// take the format that the extension names.
void require_kind(const std::filesystem::path& path, FileKind kind);

// What a workbook or a Parquet file says of its maker, so that it is later known to be of this
// kind.
std::string creator_of(FileKind kind);

// Whether it names some format, as ".xlsx" does and ".out" does not.
bool is_known_extension(const std::string& extension);

}  // namespace tessom
