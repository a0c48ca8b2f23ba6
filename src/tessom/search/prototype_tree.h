// Prototypes in nested groups, each inside a thin slab. A map is a smooth sheet, so a group of its
// units is nearly flat, and a slab fits it far more closely than a ball does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/unit.h"
#include "tessom/search/metric.h"

namespace tessom {

inline constexpr std::size_t slab_axes = 3;
inline constexpr std::size_t tile_width = slab_axes + 1;

// The points within `thickness` of a box, measured at right angles to all of the box's axes.
struct Slab {
  std::array<float, slab_axes> low;
  std::array<float, slab_axes> high;
  float thickness;
};

struct TreeNode {
  std::uint32_t first = 0;  // Its units are these places of `PrototypeTree::units`.
  std::uint32_t last = 0;
  std::uint32_t parent = 0;
  std::uint32_t first_child = 0;
  std::uint32_t children = 0;
  Slab slab = {};
};

// A tile is a row of a matrix that holds `tile_width` points, column by column. A tile of
// prototypes starts with their units' numbers, in rising order.
struct PrototypeTree {
  Metric metric = Metric::euclidean;  // The others bound a node by its box, and not by its slab.
  std::vector<TreeNode> nodes;        // The root is first. It is its own parent, and has no slab.
  Matrix<float> frames;               // A tile for each node: its slab's origin, then its axes.
  Matrix<float> lows;  // For each node, the least and the greatest value in each column,
  Matrix<float> highs;
  Matrix<float> squared_reaches;       // and the furthest that either is from the slab's origin.
  std::vector<Unit> units;             // Leaf by leaf.
  Matrix<float> tiles;                 // Their prototypes. Each leaf starts a tile.
  Matrix<float> landmarks;             // Tiles with a prototype from the middle of each leaf.
  std::vector<std::uint32_t> leaf_of;  // By unit.
};

PrototypeTree prototype_tree(const Prototypes& prototypes, Metric metric, std::size_t threads);

// Twice the most that rounding can change a squared distance to a slab, or a part of it, as a
// share of the squared distance to the slab's origin. docs/search.md adds it up.
constexpr float slab_rounding(std::size_t columns) {
  return 8 * static_cast<float>(columns + 4) * std::numeric_limits<float>::epsilon();
}

}  // namespace tessom
