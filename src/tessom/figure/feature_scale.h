// A feature is coloured on the scale that the map measures it on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tessom/preprocess/preparation.h"

namespace tessom {

// Each value's place between the least and the greatest, from 0 to 1.
std::vector<double> shares_along_scale(const Feature& feature, std::vector<double> values);

// An end of a scale from `least` to `greatest`. A category's is a percentage.
std::string end_of_scale(const Feature& feature, double value, double least, double greatest);

// "log", "asinh", or nothing for a straight scale.
std::string_view scale_name(const Feature& feature);

}  // namespace tessom
