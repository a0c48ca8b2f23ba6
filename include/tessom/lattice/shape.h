// What names a regular lattice: its kind, its size and how it wraps.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tessom/core/choice.h"

namespace tessom {

enum class LatticeKind : std::uint8_t {
  hexagonal,
  square,
  triangular,
  cairo,
  prismatic,
  chain,
  ring,
  cubic,
  graph
};
TESSOM_NAMES(LatticeKind, "hexagonal", "square", "triangular", "cairo", "prismatic", "chain",
             "ring", "cubic", "graph")

enum class Wrap : std::uint8_t { none, cylinder, torus };
TESSOM_NAMES(Wrap, "none", "cylinder", "torus")

// Columns, rows and layers. Unit (layer * rows + row) * columns + column.
using Sides = std::array<std::size_t, 3>;

struct Shape {
  LatticeKind kind = LatticeKind::hexagonal;
  Sides sides = {1, 1, 1};
  Wrap wrap = Wrap::none;

  bool operator==(const Shape&) const = default;
};

// "13x9", "6x6x6", or "100" for a chain, a ring or a graph.
std::string size_text(const Shape& shape);

// The one, two or three numbers of "100", "13x9" or "6x6x6".
std::vector<std::size_t> parse_size(std::string_view text);

// "13x9 hexagonal torus", "chain of 100 units".
std::string describe(const Shape& shape);

// Throws unless every side is at least 1 and the whole is within `most_units`.
std::size_t checked_units(const Sides& sides);

}  // namespace tessom
