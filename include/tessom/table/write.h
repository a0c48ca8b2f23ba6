// Writes a table as clean CSV, a workbook, Parquet, .npy, or a data file of SOM_PAK (.dat) or ESOM
// (.lrn).
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/core/file_kind.h"
#include "tessom/table/table.h"

namespace tessom {

// The extension chooses the format. Returns notes on what that format cannot hold. A table of the
// kind `results` never replaces one of data.
std::vector<std::string> write_table(const Table& table, const std::filesystem::path& path,
                                     FileKind kind = FileKind::table);

// For formats in which spaces part the fields: text with underscores, and a row of numbers.
std::string as_one_word(std::string_view text);
std::string numbers_in_line(std::span<const double> values, char separator,
                            std::string_view missing_text);

// Each row's key if the table is from a .lrn file, and otherwise its number, counting from `first`.
Texts esom_keys(const Table& table, std::size_t first);

// SOM_PAK's "#n" line, and ESOM's line of names.
std::string som_pak_names(const std::vector<std::string>& names);
std::string esom_names(const std::vector<std::string>& names);

}  // namespace tessom
