// Scales layers of columns, each for its own metric, and brings them to a like size.
#pragma once

#include "tessom/geometry/geometry.h"

namespace tessom {

void learn_layers(Dataset& rows, const GeometryOptions& options, Preparation& preparation,
                  std::vector<std::string>& notes);

// Stretches the features, whose rows have this spread, to the spread that is wanted.
void stretch(std::span<Feature> features, double spread, double wanted);

}  // namespace tessom
