// The libraries that only some formats need are linked to modules, in modules/. A module is loaded
// when such a file is met, so other jobs start no slower, and a build may lack it.
#pragma once

#include <string>
#include <string_view>

namespace tessom {

// The object that the module exports as `tessom_NAME_module`. It stays loaded. If it cannot be
// loaded, the error ends in `advice`.
const void* load_module(const std::string& name, std::string_view advice);

// That of a module that the build linked into the library, or null. CMake writes it.
const void* built_in_module(std::string_view name);

}  // namespace tessom
