// The cells of a field are weighted by their area, and share one scale.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/preprocess/moments.h"

namespace tessom {

inline constexpr std::size_t no_cell = SIZE_MAX;

// Each feature's place among the cells of all the preparation's fields.
std::vector<std::size_t> cells_of_features(const Preparation& preparation);

// Squared distances are then means over the area. A variable's mean squared weight stays 1.
void weigh_by_area(Preparation& preparation);

// Each variable's divisor becomes the root of its cells' mean variance, so that cells that vary
// more count for more, as they do in the field itself.
void share_divisors(const std::vector<Moments>& moments, Preparation& preparation);

// "450 of 540, weighted by area, on one scale"
std::string describe_cells(const Preparation& preparation);

}  // namespace tessom
