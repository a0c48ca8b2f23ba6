// A small panel for each unit, laid out as the lattice is.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/figure/svg.h"
#include "tessom/lattice/lattice.h"

namespace tessom {

inline constexpr std::size_t most_unit_panels = 2500;

class UnitPanels {
 public:
  // `aspect` is a panel's height over its width. All fit in `room`, unless that makes them tiny.
  UnitPanels(const Lattice& lattice, double aspect, Pixel corner, Pixel room);

  Pixel size() const { return size_; }
  Pixel panel() const { return panel_; }
  Pixel corner(std::size_t unit) const { return corners_[unit]; }
  bool starts_row(std::size_t unit) const;
  bool is_in_last_row(std::size_t unit) const;

  // Above the panel, where there is room: the unit's number, and a remark.
  void draw_heading(Svg& svg, std::size_t unit, const std::string& remark) const;

 private:
  std::vector<Pixel> corners_;
  Pixel panel_ = {};
  Pixel size_ = {};
  double heading_ = 0;
};

}  // namespace tessom
