// Groups that show in a few columns, among many that know nothing of them. The space between the
// groups swells those columns' deviations, so standardising shrinks just the columns that matter
// (Milligan and Cooper 1988), and a map would follow the noise.
#pragma once

#include <string>
#include <vector>

#include "tessom/dataset/dataset.h"

namespace tessom {

// Gives such columns the weights that bring their groups out, and returns their names. The rows
// must have been standardised by `preparation`, which they learnt.
std::vector<std::string> weigh_by_modes(Dataset& rows, Preparation& preparation,
                                        std::size_t threads);

}  // namespace tessom
