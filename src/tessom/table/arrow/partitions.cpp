#include "tessom/table/arrow/partitions.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/text.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

// Writers spell a space as %20. A name that is not printable UTF-8 is shown with codes.
std::string partition_text(std::string_view name) {
  std::string text;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::string_view digits = name.substr(i + 1, 2);
    const char* const end = digits.data() + digits.size();
    unsigned char byte = 0;
    const bool is_code = name[i] == '%' && digits.size() == 2 &&
                         std::from_chars(digits.data(), end, byte, 16).ptr == end;
    text += is_code ? static_cast<char>(byte) : name[i];
    i += is_code ? 2 : 0;
  }
  return text == "__HIVE_DEFAULT_PARTITION__" ? "" : printable(text, text.size());
}

}  // namespace

std::vector<std::filesystem::path> parquet_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    // Writers keep their logs and unfinished files under such names.
    const std::string name = utf8_of(entry->path().filename());
    if (name == "_delta_log") {
      fail("{} is a Delta table, whose files may hold rows that were deleted; export it as Parquet",
           quote(utf8_of(folder)));
    }
    if (name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string::npos)) {
      entry.disable_recursion_pending();
    } else if (std::error_code unknown;
               name.ends_with(".parquet") && !entry->is_directory(unknown)) {
      files.push_back(entry->path());
    }
  }
  if (error) fail("cannot read {}: {}", quote(utf8_of(folder)), error.message());
  if (files.empty()) {
    fail("{} is a directory with no .parquet file; name the files to read", quote(utf8_of(folder)));
  }
  std::ranges::sort(files);
  return files;
}

void add_partition_columns(Table& table, std::size_t memory) {
  const auto own_columns = std::ssize(table.columns);
  for (auto folder = path_from_utf8(table.source).parent_path();; folder = folder.parent_path()) {
    const std::string pair = utf8_of(folder.filename());
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) return;
    const std::string name = partition_text(pair.substr(0, equals));
    const std::string value = partition_text(pair.substr(equals + 1));
    if (ColumnFinder(table).find(name)) continue;
    std::vector<Texts> cells(1);
    TextAllowance allowance(memory);
    for (std::size_t row = 0; row < table.rows; ++row) {
      cells[0].push_back(value);
      if (row % 4096 == 0) allowance.keep(cells);
    }
    table.columns.insert(table.columns.begin() + own_columns,
                         {.name = name,
                          .kind = ColumnKind::text,
                          .role = Role::label,
                          .missing = value.empty() ? table.rows : 0,
                          .text = std::move(cells[0])});
  }
}

}  // namespace tessom
