// What is usual for a map's rows, against which a row's misfit is measured. A wild row draws a unit
// to itself and then lies near its winner, so such units are told from the ordinary ones.
#pragma once

#include "tessom/model/placement.h"

namespace tessom {

// From a sample of the rows, and the hits of them all. Some row must have a unit and some weight.
OutlierBaseline outlier_baseline(const Map& map, const Placement& placement,
                                 const std::vector<double>& hits, std::size_t threads);

}  // namespace tessom
