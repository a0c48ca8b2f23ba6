// What the report says of a supervised map's predictions.
#pragma once

#include <string>

#include "tessom/model/placement.h"

namespace tessom {

// "94.5% right on 4,000 rows that training did not see, ..."
std::string describe(const HeldOut& held_out, const Target& target);

// "petal_width 1, petal_length 0.91, ...", the heaviest first. Empty if all weigh alike.
std::string heaviest_columns(const Preparation& preparation);

// Empty without a target.
std::string target_section(const Map& map, const Table& table, const Placement& placement);

}  // namespace tessom
