// Where each unit of a lattice is drawn: in its true tile, in a sector of a ring, or as a disc of a
// graph. The layers of a cubic lattice lie side by side, and row 0 is at the top.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tessom/figure/svg.h"
#include "tessom/lattice/lattice.h"

namespace tessom {

class LatticeView {
 public:
  // The view starts at `corner` and fits within `room`. No link is longer than `widest_link`, so
  // that a tiny map is not drawn huge.
  LatticeView(const Lattice& lattice, Pixel corner, Pixel room, double widest_link = 64);

  // The same, with room round it for the rows that lie beyond the outer units.
  static LatticeView with_margin(const Lattice& lattice, Pixel corner, Pixel room);

  Pixel size() const { return size_; }
  Pixel centre(std::size_t unit) const { return centres_[unit]; }

  // Where a continuous place near `unit` is drawn. On a chain or a ring it is moved to one side, by
  // the share `across` of a tile's width.
  Pixel spot(std::size_t unit, const Point& place, double across) const;

  // In order round the tile. A graph has none.
  std::span<const Pixel> corners(std::size_t unit) const {
    return tiles_.empty() ? std::span<const Pixel>() : std::span<const Pixel>(tiles_[unit]);
  }

  bool tile_holds(std::size_t unit, Pixel point) const;

  // Of a circle that fits in any tile.
  double radius() const { return radius_; }

  // What lies under the tiles: the links of a graph, the names of layers.
  void draw_ground(Svg& svg) const;
  void draw_tile(Svg& svg, std::size_t unit, Paint paint) const;

  // Along each side that two tiles of different groups share.
  // A white edge lets them show on dark tiles too.
  void draw_borders(Svg& svg, std::span<const std::uint32_t> groups, bool has_edge = false) const;

  // Not fitted to a page: rings and long chains are straight, and a link is as long as it is.
  static LatticeView at_positions(const Lattice& lattice);

 private:
  explicit LatticeView(const Lattice& lattice) : lattice_(&lattice) {}
  void lay_out();
  void lay_tiles();
  void lay_ring();
  void lay_folded_chain();
  void lay_graph();
  void fit(Pixel corner, Pixel room, double widest_link, double margin);

  const Lattice* lattice_;
  std::vector<Pixel> centres_;
  std::vector<std::vector<Pixel>> tiles_;  // None for a graph.
  double radius_ = 0.5;
  Pixel size_ = {};
  double scale_ = 1;   // Pixels to a link.
  Pixel origin_ = {};  // Which is the middle of a ring.
};

}  // namespace tessom
