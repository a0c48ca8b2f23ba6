// What is usual for a map's rows, against which a row's misfit is measured. A wild row draws a unit
// to itself and then lies near its winner, so such units are told from the ordinary ones.
#pragma once

#include "tessom/model/placement.h"

namespace tessom {

// Some row must have a unit and some weight.
OutlierBaseline outlier_baseline(const Map& map, const Placement& placement);

// From a sample of the rows, and the hits of them all.
OutlierBaseline outlier_baseline(const Map& map, const Placement& placement,
                                 const std::vector<double>& hits);

}  // namespace tessom
