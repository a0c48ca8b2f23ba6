// What a supervised map predicts.
#pragma once

#include <cstdint>

#include "tessom/core/choice.h"

namespace tessom {

enum class TargetType : std::uint8_t { classes, numbers };
TESSOM_NAMES(TargetType, "classes", "numbers")

}  // namespace tessom
