// How a module offers its functions, and how it fails.
#pragma once

#include <cstdlib>
#include <string>

#include "tessom/table/formats/module.h"

namespace tessom {

inline ThrowError library_throw = nullptr;

// The library throws the Error, since libc++ would take a module's own for another type.
[[noreturn]] inline void throw_error(const std::string& message) {
  library_throw(message);
  std::abort();
}

}  // namespace tessom

#define TESSOM_MODULE(name, functions)                                          \
  extern "C" [[gnu::visibility("default")]] const void* tessom_##name##_module( \
      tessom::ThrowError thrower) {                                             \
    tessom::library_throw = thrower;                                            \
    return &(functions);                                                        \
  }
