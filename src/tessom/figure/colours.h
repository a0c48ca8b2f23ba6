// Colours that can be told apart with any colour vision.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace tessom {

// From light at 0 to dark at 1, in one hue.
std::string shade(double share);

// From pale yellow at 0 through green to dark blue at 1. It darkens steadily.
std::string heat(double share);

// From blue at 0 through near white to red at 1.
std::string diverging(double share);

// For clusters and classes: Okabe and Ito's colours, then some of Tol's (2021), and round again.
inline constexpr std::size_t group_colour_count = 12;
std::string group_colour(std::size_t group);
// With the share `paleness` of white.
inline constexpr double written_on = 0.62;
std::string pale_colour(std::size_t group, double paleness = written_on);
// How unlike the colours of two groups look, as the square of a distance.
int colour_difference(std::size_t a, std::size_t b);

inline constexpr std::string_view empty_colour = "#eef0f3";

// The palette of Okabe and Ito (2008), without its black.
inline constexpr std::array<std::string_view, 7> class_colours = {
    "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#0072b2"};

}  // namespace tessom
