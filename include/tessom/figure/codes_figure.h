// Each prototype drawn in its tile, as bars or as a curve.
#pragma once

#include <string>
#include <vector>

#include "tessom/model/map.h"

namespace tessom {

// Up to twelve features are bars, and more are a curve, as is a series such as hour_1, hour_2, ...
// `features` are as for components_svg(). Default: all, or of over twelve that are no series, the
// eight that tell most.
std::string codes_svg(const Map& map, const std::vector<std::string>& features = {});

}  // namespace tessom
