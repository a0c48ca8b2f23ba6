// A dot on each unit whose area shows how many rows fall there.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tessom/figure/lattice_view.h"
#include "tessom/model/placement.h"

namespace tessom {

class HitDots {
 public:
  HitDots(const Map& map, const Table& table, const Placement& placement);

  // For plain dots on tiles that have colours of their own.
  HitDots& without_classes();

  void draw(Svg& svg, const LatticeView& view) const;

  // Returns its size.
  Pixel draw_legend(Svg& svg, Pixel corner) const;

  // "3 rows: Chad, Mali, Niger"
  std::string tip(std::size_t unit) const;

 private:
  void take_classes(const Column& column, const Table& table, const Placement& placement);

  std::vector<std::size_t> hits_;
  std::vector<std::vector<std::string>> examples_;
  std::string class_column_;
  std::vector<std::string> classes_;
  std::vector<std::optional<std::size_t>> commonest_;  // Each unit's class.
};

}  // namespace tessom
