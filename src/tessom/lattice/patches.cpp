#include "tessom/lattice/patches.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "tessom/core/parallel.h"

namespace tessom {
namespace {

std::span<const double> longest_axis(const Lattice& lattice, std::span<const Unit> units) {
  std::size_t longest = 0;
  double longest_extent = 0;
  for (std::size_t axis = 0; axis < lattice.axes(); ++axis) {
    const std::span<const double> at = lattice.coordinates(axis);
    const auto [low, high] = std::ranges::minmax(units, {}, [&](Unit unit) { return at[unit]; });
    if (at[high] - at[low] <= longest_extent) continue;
    longest = axis;
    longest_extent = at[high] - at[low];
  }
  return lattice.coordinates(longest);
}

// Halves the units across their longest side, as a k-d tree does.
void cut_into_patches(const Lattice& lattice, std::span<Unit> units, std::size_t size) {
  if (units.size() <= size) {
    std::ranges::sort(units);
    return;
  }
  const std::span<const double> at = longest_axis(lattice, units);
  const std::size_t half = divide_up(units.size(), size) / 2 * size;
  std::ranges::nth_element(units, units.subspan(half).begin(), {},
                           [&](Unit unit) { return std::pair(at[unit], unit); });
  cut_into_patches(lattice, units.first(half), size);
  cut_into_patches(lattice, units.subspan(half), size);
}

}  // namespace

std::vector<Unit> units_by_patch(const Lattice& lattice, std::size_t size) {
  std::vector<Unit> units(lattice.units());
  std::iota(units.begin(), units.end(), 0);
  cut_into_patches(lattice, units, size);
  return units;
}

}  // namespace tessom
