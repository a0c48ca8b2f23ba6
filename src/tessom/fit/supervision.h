// A target shapes a map as one more layer of its rows, which is cut off once the map is trained.
#pragma once

#include "tessom/fit/fit_options.h"
#include "tessom/geometry/geometry.h"

namespace tessom {

// A target that is yet to be learnt. Adds a note if it cannot shape this kind of map.
Target new_target(const Setup& setup, const FitOptions& options, std::vector<std::string>& notes);

// Scaled as a table of only the target would be.
Preparation scaled_target(Dataset& rows, const Preparation& features, Preparation target);

// As Geometry::train(), for the map's lattice and training. The observer's prototypes may have the
// target's columns too, and so may the start.
Trained train_prototypes(Dataset& rows, const Map& map, std::optional<Points> start,
                         const Observer& observer, std::size_t first_epoch);
Points without_target(Points prototypes, const Map& map);

// Gives each unit the targets of the rows that it wins by their features alone.
void learn_predictions(Dataset& rows, Map& map, std::size_t threads);

}  // namespace tessom
