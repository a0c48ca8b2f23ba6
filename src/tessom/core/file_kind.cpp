#include "tessom/core/file_kind.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

struct KindOfFile {
  std::string_view noun;
  std::string_view extensions;  // The first is the usual one.
};

// In the order of FileKind.
constexpr std::array<KindOfFile, 9> kinds_of_file = {{
    {"a model", ".som "},
    {"a checkpoint", ".ckpt "},
    {"a figure", ".svg .png .pdf "},
    {"a report", ".html .htm "},
    {"JSON", ".geojson .json "},
    {"a NumPy array", ".npy "},
    {"a table", ".csv .tsv .txt .tab .data .dat .arff .lrn .cod .wts .umx .bm "},
    {"a table of results", ".csv "},
    {"a file of another kind",
     ".gz .zip .xlsx .xls .ods .parquet .feather .npz .fcs .nc .shp .shx .dbf .prj .wkt "},
}};

const KindOfFile& about(FileKind kind) {
  return kinds_of_file.at(static_cast<std::size_t>(kind));
}

std::optional<FileKind> kind_by_name(const std::string& extension) {
  const auto found = std::ranges::find_if(kinds_of_file, [&](const KindOfFile& kind) {
    return kind.extensions.find(extension + ' ') != std::string_view::npos;
  });
  if (extension.empty() || found == kinds_of_file.end()) return std::nullopt;
  return static_cast<FileKind>(found - kinds_of_file.begin());
}

// Nothing for a few plain words, as a placeholder has.
std::optional<FileKind> kind_by_content(std::string_view start) {
  if (start.starts_with("\x89TESSOM")) return FileKind::model;
  if (start.starts_with("\x89TSCKPT")) return FileKind::checkpoint;
  if (start.starts_with("\x93NUMPY")) return FileKind::array;
  if (start.starts_with("\x89PNG") || start.starts_with("%PDF")) return FileKind::figure;
  const std::string text = folded(start);
  if (text.starts_with("<!doctype html") || text.starts_with("<html")) return FileKind::report;
  if (text.starts_with('<') && text.find("<svg") != std::string::npos) return FileKind::figure;
  // tessom writes points and lines, so polygons are the user's regions.
  if (text.starts_with('{')) {
    return text.find("polygon\"") == std::string::npos ? FileKind::json : FileKind::other;
  }
  if (text.find('\0') != std::string::npos) return FileKind::other;
  for (const char* heading : {"unit,grid_x", "cluster,rows,percent", "unit,rows,percent",
                              "first_time,last_time,from,to"}) {
    if (text.find(heading) != std::string::npos) return FileKind::results;
  }
  if (text.find_first_of("\r\n") == std::string::npos && text.size() < 100) return std::nullopt;
  return text.find_first_of(",;\t|0123456789") == std::string::npos ? FileKind::other
                                                                    : FileKind::table;
}

// A workbook names its maker at its start, and a Parquet file in its footer. A workbook of the
// user's own may hold more than a table.
FileKind kind_of_typed_table(const File& file, std::string_view start) {
  const bool is_parquet = start.starts_with("PAR1");
  const std::uint64_t footer = file.size() - std::min<std::uint64_t>(file.size(), 1U << 16U);
  const std::string text = is_parquet ? file.read_up_to(footer, SIZE_MAX) : std::string(start);
  for (const FileKind kind : {FileKind::results, FileKind::table}) {
    if (text.find(creator_of(kind)) != std::string::npos) return kind;
  }
  return is_parquet ? FileKind::table : FileKind::other;
}

}  // namespace

std::string creator_of(FileKind kind) {
  return fmt::format("tessom ({})", about(kind).noun);
}

bool is_known_extension(const std::string& extension) {
  return kind_by_name(extension).has_value();
}

void require_kind(const std::filesystem::path& path, FileKind kind) {
  const std::string extension = extension_of(path);
  const std::optional<FileKind> named = kind_by_name(extension);
  const bool is_tabular = kind == FileKind::table || kind == FileKind::results;
  const bool is_typed = extension == ".xlsx" || extension == ".parquet";
  if (is_tabular && named >= FileKind::json) {
    if (extension != ".csv" && extension != ".txt" && !is_typed) kind = *named;
  } else if (named && named != kind) {
    const std::string_view extensions = about(kind).extensions;
    fail("{} is the name of {}, and not {}; choose a name that ends in {}", utf8_of(path),
         about(*named).noun, about(kind).noun, extensions.substr(0, extensions.find(' ')));
  }

  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return;
  const File file = File::open(path);
  const std::string start = file.read_up_to(0, std::size_t{1} << 16U);
  const bool holds_typed = is_typed && (start.starts_with("PK") || start.starts_with("PAR1"));
  const std::optional<FileKind> found =
      holds_typed ? kind_of_typed_table(file, start) : kind_by_content(start);
  const bool is_spare = start.empty() || (!found && (named || extension.empty()));
  const bool is_damaged_model = found == FileKind::other && named == FileKind::model;
  if (is_spare || is_damaged_model || found == kind) return;
  if (found == FileKind::results && kind == FileKind::table) return;
  fail("{} is {}, and not {}, so it is not replaced; choose another name, or remove it first",
       utf8_of(path),
       found == FileKind::table ? "a table of data" : about(found.value_or(FileKind::other)).noun,
       about(kind).noun);
}

}  // namespace tessom
