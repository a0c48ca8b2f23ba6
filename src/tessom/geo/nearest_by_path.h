// For many places, the one or two of a fixed set that the shortest paths lead to.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/geo/barriers.h"
#include "tessom/search/placement.h"

namespace tessom {

// A place with a missing value or with no path has no unit. The lowest index wins a tie. A place in
// a region counts as the nearest allowed one. `threads` (0: all usable cores) never changes the
// result.
Placement nearest_by_path(const Barriers& barriers, std::span<const Place> rows,
                          std::span<const Place> prototypes, std::size_t threads = 0);

// The length of the shortest path from each row to each prototype, or NaN.
Matrix<double> path_lengths(const Barriers& barriers, std::span<const Place> rows,
                            std::span<const Place> prototypes, std::size_t threads = 0);

// The same from each row to each prototype of its list, end to end.
std::vector<double> path_lengths(const Barriers& barriers, std::span<const Place> rows,
                                 std::span<const Place> prototypes, UnitLists units,
                                 std::size_t threads = 0);

// The same for some pairs of places.
std::vector<double> path_lengths(const Barriers& barriers, std::span<const Place> places,
                                 std::span<const std::array<Unit, 2>> pairs);

// Each row's straight distance to the prototype that is nearest that way, or NaN.
std::vector<double> least_straight_distances(std::span<const Place> rows,
                                             std::span<const Place> prototypes,
                                             Coordinates coordinates, std::size_t threads = 0);

// Replaces each row that is inside a region by the nearest allowed place, and counts them.
std::size_t move_out_of_regions(const Barriers& barriers, std::span<Place> rows,
                                std::size_t threads = 0);

}  // namespace tessom
