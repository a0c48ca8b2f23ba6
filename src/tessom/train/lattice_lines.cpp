#include "tessom/train/lattice_lines.h"

#include <map>
#include <utility>

namespace tessom {
namespace {

// `axes` is 1 for those that count, and 0 for the others.
std::optional<UnitGroups> group_by(const Lattice& lattice, const Point& axes) {
  std::map<Point, std::vector<Unit>> units_at;
  for (Unit unit = 0; unit < lattice.units(); ++unit) {
    const Point at = lattice.position(unit);
    units_at[{at[0] * axes[0], at[1] * axes[1], at[2] * axes[2]}].push_back(unit);
  }
  const std::size_t count = units_at.size();
  if (count > 2048 || 2 * count > lattice.units()) return std::nullopt;

  UnitGroups groups = {{}, std::vector<std::uint32_t>(lattice.units()), {count, count}};
  for (auto& [point, units] : units_at) {
    double* square = groups.squared_distances.row(groups.size()).data();
    for (const auto& other : units_at) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double along = axis_distance(point[axis], other.first[axis], lattice.period()[axis]) /
                             lattice.link_length();
        *square += along * along;
      }
      ++square;
    }
    for (const Unit unit : units) groups.group_of[unit] = static_cast<std::uint32_t>(groups.size());
    groups.members.push_back(std::move(units));
  }
  return groups;
}

}  // namespace

std::optional<LatticeLines> lines_of(const Lattice& lattice) {
  if (lattice.uses_paths()) return std::nullopt;
  std::optional<UnitGroups> lines = group_by(lattice, {0, 1, 1});
  std::optional<UnitGroups> places = group_by(lattice, {1, 0, 0});
  if (!lines || !places || lines->size() * places->size() > 4 * lattice.units()) {
    return std::nullopt;
  }
  return LatticeLines{std::move(*lines), std::move(*places)};
}

}  // namespace tessom
