// The features that a figure was asked to show.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/preprocess/preparation.h"

namespace tessom {

// `lists` have names of features or of columns, with commas between them. Default: all that vary,
// but for the first of a column's two categories, which only mirrors the second.
std::vector<std::size_t> chosen_features(const Preparation& preparation,
                                         const std::vector<std::string>& lists);

}  // namespace tessom
