// Columns whose own values fall into groups. Scaling by the deviation shrinks just these.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// The share of sorted values' variance that is left once they are cut at their gaps. A gap is wider
// than many steps on both its sides together, which chance all but never makes. Values that pile up
// on one number are a floor or a code, and not the edge of a group.
double share_within_runs(std::span<const double> values);

// Names the columns whose clear gaps the map's clusters do not follow, if there are any.
std::vector<std::string> notes_on_missed_gaps(const Map& map, const Prepared& rows,
                                              const Placement& placement);

}  // namespace tessom
