// The errors at each epoch of a training, which is replayed on the table.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

// Adds a note if the replay does not end at this map, as with other rows than it was trained on.
std::string training_svg(const Map& map, const Table& table, std::vector<std::string>& notes,
                         std::size_t threads = 0);

}  // namespace tessom
