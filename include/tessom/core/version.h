#pragma once

#include <string_view>

namespace tessom {

// Such as "0.1.0".
std::string_view version();

}  // namespace tessom
