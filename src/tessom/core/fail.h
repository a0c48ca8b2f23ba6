// Formatted errors. Private to the library, so that its public headers need no fmt.
#pragma once

#include <fmt/core.h>

#include <utility>

#include "tessom/core/error.h"

namespace tessom {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace tessom
