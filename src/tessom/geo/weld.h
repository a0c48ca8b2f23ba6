// Makes rings that touch, to within rounding, share a vertex there. Otherwise a union that rounds
// an edge's end, or a great circle in place of the edge, could open a way through the contact.
#pragma once

#include "tessom/geo/regions.h"

namespace tessom::geo {

void weld(Regions& regions);

}  // namespace tessom::geo
