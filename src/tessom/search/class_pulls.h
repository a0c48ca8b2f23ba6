// How each row would move the prototypes to be classified with a wider margin: the gradient of
// generalised learning vector quantization (Sato and Yamada 1996). See docs/supervised.md.
#pragma once

#include <vector>

#include "tessom/core/tally.h"
#include "tessom/search/nearest.h"

namespace tessom {

// The last layer of the rows and the prototypes has a column for each class, and the greatest is
// its own. By the other layers, a row pulls the nearest unit of its class and pushes the nearest of
// any other.
std::vector<RowPulls> class_pulls_of(const Samples& samples, const Prototypes& prototypes,
                                     const Search& search);

}  // namespace tessom
