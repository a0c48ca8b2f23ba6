// What each unit of a supervised map predicts.
#pragma once

#include <string>

#include "tessom/model/map.h"

namespace tessom {

// Of several numbers, it shows the first. Throws if the map has no target.
std::string prediction_svg(const Map& map);

}  // namespace tessom
