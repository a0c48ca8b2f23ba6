// The libraries that only some formats need are linked to modules, in modules/. A module is loaded
// when such a file is met, so other jobs start no slower, and a build may lack it.
#pragma once

#include <string>
#include <string_view>

namespace tessom {

using ThrowError = void (*)(const std::string& message);

// What a module exports as `tessom_NAME_module`. It returns the module's table of functions.
using ModuleEntry = const void*(ThrowError);

// That table. The module stays loaded. If it cannot be loaded, the error ends in `advice`.
const void* load_module(const std::string& name, std::string_view advice);

// The entry of a module that the build linked into the library, or null. CMake writes this.
ModuleEntry* built_in_module(std::string_view name);

}  // namespace tessom
