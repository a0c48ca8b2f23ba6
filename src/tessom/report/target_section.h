// What the report says of a supervised map's predictions.
#pragma once

#include <string>

#include "tessom/model/target.h"

namespace tessom {

// "94.5% right on 4,000 rows that training did not see, ..."
std::string describe(const HeldOut& held_out, const Target& target);

}  // namespace tessom
