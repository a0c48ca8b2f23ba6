// What tells the clusters apart in a figure: their colours, and their numbers, so that no reader
// depends on the colours.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tessom/figure/lattice_view.h"
#include "tessom/model/map.h"

namespace tessom {

// For each cluster. Neighbours differ, though colours recur beyond twelve clusters. `paleness` is
// the share of white, for tiles that are written on.
std::vector<std::string> cluster_colours(const Map& map, double paleness = 0);

// The units in their clusters' colours, or in grey.
void fill_cluster_tiles(Svg& svg, const LatticeView& view, const Map& map, double paleness,
                        const std::vector<std::string>& tips = {});
// The same, with the borders between them.
void draw_cluster_tiles(Svg& svg, const LatticeView& view, const Map& map, double paleness,
                        const std::vector<std::string>& tips = {});

// For each cluster, the unit that is farthest from its edge.
std::vector<Unit> cluster_homes(const Map& map);

void draw_cluster_number(Svg& svg, Pixel at, std::size_t cluster, double radius);
void draw_cluster_numbers(Svg& svg, const LatticeView& view, const Map& map,
                          double largest_radius = 14);

// The same, with each moved from its home to where it hides least. `hidden` says how much a number
// would hide at a point of a unit. Returns the places.
std::vector<Pixel> draw_cluster_numbers_aside(Svg& svg, const LatticeView& view, const Map& map,
                                              double largest_radius,
                                              const std::function<double(Unit, Pixel)>& hidden);

// Under the numbers. A name that would cover another is left to the legend.
void draw_cluster_names(Svg& svg, const LatticeView& view, const Map& map, Pixel corner);

}  // namespace tessom
