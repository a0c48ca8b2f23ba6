// The candidates of a comparison, placed by their error and their trustworthiness.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/compare/comparison.h"

namespace tessom {

// `choice` is marked as the one to use.
std::string tradeoff_svg(const std::vector<CandidateResult>& results, std::size_t choice);

}  // namespace tessom
