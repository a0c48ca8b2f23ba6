#include "tessom/table/formats/module.h"

#include <filesystem>
#include <vector>

#include "tessom/core/fail.h"
#include "tessom/core/file.h"
#include "tessom/core/os/process.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

// One step of the pattern may be *, as for the version of Python.
std::vector<std::filesystem::path> folders_like(const std::string& pattern) {
  const std::size_t star = pattern.find("/*/");
  const std::filesystem::path start = os::own_folder() / path_from_utf8(pattern.substr(0, star));
  if (star == std::string::npos) return {start};
  std::vector<std::filesystem::path> folders;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(start, missing)) {
    folders.push_back(entry.path() / pattern.substr(star + 3));
  }
  return folders;
}

// Just the name if no folder has it, which leaves the search to the system's loader.
std::filesystem::path path_of_module(const std::string& file) {
  for (const std::string& pattern : split(TESSOM_MODULE_FOLDERS, '|')) {
    for (const std::filesystem::path& folder : folders_like(pattern)) {
      std::error_code missing;
      if (folder.is_absolute() && std::filesystem::exists(folder / file, missing)) {
        return folder / file;
      }
    }
  }
  return file;
}

}  // namespace

const void* load_module(const std::string& name, std::string_view advice) {
  ModuleEntry* entry = built_in_module(name);
  if (!entry) {
    const os::Symbol symbol = os::load_symbol(
        path_of_module("tessom_" + name + TESSOM_MODULE_SUFFIX), "tessom_" + name + "_module");
    if (!symbol.address) fail("{} ({})", advice, symbol.error);
    entry = reinterpret_cast<ModuleEntry*>(const_cast<void*>(symbol.address));
  }
  return entry([](const std::string& message) { throw Error(message); });
}

}  // namespace tessom
