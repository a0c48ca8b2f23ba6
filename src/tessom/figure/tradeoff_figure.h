// The candidates of a comparison, placed by their error and how well they keep neighbours.
#pragma once

#include <string>

#include "tessom/compare/candidates.h"

namespace tessom {

std::string tradeoff_svg(const Comparison& comparison);

}  // namespace tessom
