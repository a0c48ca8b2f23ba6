// The one reader that every command uses: delimited text as people save it, workbooks, Parquet,
// Feather, NumPy's .npy, and the data files of Weka, Eurostat, SOM_PAK and ESOM. docs/files.md says
// what it understands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/core/file.h"
#include "tessom/table/table.h"

namespace tessom {

enum class Decimal : std::uint8_t { point, comma };
TESSOM_NAMES(Decimal, "point", "comma")

// The columns that a job needs. A format that stores its columns apart, as Parquet does, leaves the
// others empty.
struct ColumnsInUse {
  enum class Others : std::uint8_t {
    all,
    labels,
    none
  };  // Labels: all but the fractional numbers.

  Others others = Others::all;
  std::vector<std::string> named = {};  // An entry may list several, with commas between them.
  std::vector<std::string> ignored = {};
};

// What is left unset is worked out from the file.
struct ReadOptions {
  std::optional<char> delimiter = {};  // A space stands for any run of spaces and tabs.
  std::optional<Decimal> decimal = {};
  std::optional<std::string> encoding = {};
  std::optional<std::size_t> skip = {};  // Lines above the header.
  std::optional<bool> header = {};
  std::vector<std::string> missing = {};  // Further words or numbers that mean a missing value.
  std::vector<std::string> spelled = {};  // Numeric columns whose text is kept too, as 007's is.
  std::size_t threads = 0;                // 0: all usable cores.
  std::size_t memory = SIZE_MAX;          // Cells beyond these bytes wait in a scratch file.

  // Only the rows that start about here. Ranges that tile a file give each row once, and a range
  // may give none.
  std::optional<ByteRange> bytes = {};

  FileSigns signs = {};       // What the table's other rows show of the decimal mark.
  bool may_be_empty = false;  // Then a header with no rows gives a table with no columns.

  std::vector<std::string> sheets = {};  // Of a workbook. Only read_tables() takes several.
  ColumnsInUse in_use = {};              // Besides those that are `spelled`.
  // For sparse files.
  std::filesystem::path column_names = {};  // Files with a name on each line.
  std::filesystem::path row_names = {};
  bool transpose = false;
  std::optional<std::size_t> first_index = {};

  // Of a NetCDF file: "msl", or "z:500" for one level. Default: all that have a time and a grid.
  std::vector<std::string> variables = {};
};

// "-" is standard input.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});
Table read_table(File file, const ReadOptions& options = {});

// From and to "comma", "semicolon", "tab", "bar", "space" or the character itself.
char parse_delimiter(std::string_view text);
std::string delimiter_name(char delimiter);

}  // namespace tessom
