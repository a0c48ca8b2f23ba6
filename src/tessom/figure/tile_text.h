// Names written whole on the tiles of a map. They wrap, and their type shrinks, to fit.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tessom/figure/lattice_view.h"

namespace tessom {

inline constexpr double smallest_tile_type = 8;

struct TileText {
  std::vector<std::string> bold = {};  // These come first.
  std::vector<std::string> plain = {};
  std::size_t unlisted = 0;  // How many more there are.
};

// A view in which every tile's names fit, within `room` and a limit on the tiles.
LatticeView view_for_texts(const Lattice& lattice, const std::vector<TileText>& texts, Pixel corner,
                           Pixel room, double widest_link);

// The names that do not fit are counted instead.
void draw_tile_texts(Svg& svg, const LatticeView& view, const std::vector<TileText>& texts,
                     double smallest_type = smallest_tile_type);

}  // namespace tessom
