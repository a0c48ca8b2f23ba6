// All of a map but its prototypes, as JSON.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tessom/model/map.h"

namespace tessom {

std::string description_of(const Map& map);

// Trusts nothing in the description.
Map described_map(std::string_view description, std::span<const float> prototypes);

}  // namespace tessom
