// The model file. docs/formats.md gives its layout.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tessom/core/file.h"
#include "tessom/core/output.h"
#include "tessom/model/map.h"

namespace tessom {

// Replaces the file all at once, or not at all.
void save(const Map& map, const std::filesystem::path& path);
void save(const Map& map, Output& output);

// Also reads SOM_PAK's .cod and ESOM's .wts, and adds a note on what those do not say.
Map load(const std::filesystem::path& path);
Map load(File file, std::vector<std::string>& notes);

// Whether load() is the reader for this file, and not read_table().
bool is_model(const File& file);

}  // namespace tessom
