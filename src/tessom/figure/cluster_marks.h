// Each cluster's number on the map, so that no reader depends on its colour.
#pragma once

#include "tessom/figure/lattice_view.h"
#include "tessom/model/map.h"

namespace tessom {

// It stands on the unit that is farthest from the cluster's edge.
void draw_cluster_numbers(Svg& svg, const LatticeView& view, const Map& map);

}  // namespace tessom
