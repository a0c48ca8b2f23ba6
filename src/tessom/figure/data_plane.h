// The plane in which a map and its rows are drawn: its two features, or else the first two
// principal axes of its prototypes. One feature is drawn against the place on the lattice.
#pragma once

#include <span>
#include <vector>

#include "tessom/core/principal_axes.h"
#include "tessom/figure/axes.h"
#include "tessom/geo/regions.h"
#include "tessom/model/map.h"

namespace tessom {

class DataPlane {
 public:
  // Borrows the map.
  explicit DataPlane(const Map& map);

  // Whether nothing is lost, so that the nearest prototype in the plane is the winner.
  bool is_whole() const { return map_->prototypes.columns() == 2; }

  // A missing value takes the value of the unit's prototype.
  Place place(std::span<const float> values, Unit unit) const;
  std::vector<Place> places(const Prototypes& prototypes) const;

  // Holds all of `places`, with a border.
  std::array<Axis, 2> axes_around(std::span<const Place> places) const;

 private:
  Axis axis(std::size_t index) const;

  const Map* map_;
  PrincipalAxes principal_;
};

}  // namespace tessom
