// A map's training run again from its options, and watched along the way. A model keeps no history,
// but the same rows, options and seed make the same one.
#pragma once

#include <cstddef>
#include <functional>

#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

// `time` is in epochs, or in steps if the training counts those.
using ReplayVisit = std::function<void(double time, const Map& so_far)>;

// Visits the start, at time 0 and perhaps more than once, and then at most `stages` later states.
// Throws for a map whose start or whose
// growth is not known.
void replay(const Map& map, const Table& table, std::size_t stages, const ReplayVisit& visit,
            std::size_t threads = 0);

}  // namespace tessom
