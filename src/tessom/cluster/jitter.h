// Noise that makes a discrete column continuous, so that its steps are not taken for groups.
// Missing values stay missing.
#pragma once

#include <vector>

#include "tessom/core/random.h"

namespace tessom {

// Spreads the rows that share a value evenly towards the values beside it. The rarer value fills
// more of each space, since one far value must not scatter all the other rows.
void jitter_ties(std::vector<float>& column, Random& random);

// For a one-hot column. Otherwise every combination of answers would be a group.
void blur_category(std::vector<float>& column, Random& random);

}  // namespace tessom
