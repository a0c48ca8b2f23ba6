#include "tessom/table/formats/module.h"

#include <dlfcn.h>

#include <filesystem>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

// That of the program, or of the shared library that holds this code.
std::filesystem::path own_folder() {
  Dl_info info = {};
  dladdr(reinterpret_cast<const void*>(&own_folder), &info);
  const std::filesystem::path object = info.dli_fname ? info.dli_fname : "";
  const bool is_library = object.filename().string().find(".so") != std::string::npos;
  std::error_code missing;
  return std::filesystem::canonical(is_library ? object : "/proc/self/exe", missing).parent_path();
}

// Just the name if no folder has it, which leaves the search to the system's loader.
std::string path_of_module(const std::string& file) {
  const std::filesystem::path here = own_folder();
  for (const std::string& folder : split(TESSOM_MODULE_FOLDERS, ':')) {
    const std::filesystem::path path = here / folder / file;
    std::error_code missing;
    if (path.is_absolute() && std::filesystem::exists(path, missing)) return path;
  }
  return file;
}

}  // namespace

const void* load_module(const std::string& name, std::string_view advice) {
  const std::string path = path_of_module(fmt::format("tessom_{}-{}.so", name, TESSOM_VERSION));
  void* const module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* const entry = module ? dlsym(module, "tessom_module") : nullptr;
  if (!entry) fail("{} ({})", advice, dlerror());
  return *static_cast<const void* const*>(entry);
}

}  // namespace tessom
