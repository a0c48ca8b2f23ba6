#include "tessom/lattice/shape.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/core/unit.h"

namespace tessom {
namespace {

bool has_one_side(LatticeKind kind) {
  return kind == LatticeKind::chain || kind == LatticeKind::ring || kind == LatticeKind::graph;
}

}  // namespace

std::string size_text(const Shape& shape) {
  const auto& [columns, rows, layers] = shape.sides;
  if (has_one_side(shape.kind)) return std::to_string(columns);
  if (shape.kind == LatticeKind::cubic) return fmt::format("{}x{}x{}", columns, rows, layers);
  return fmt::format("{}x{}", columns, rows);
}

std::vector<std::size_t> parse_size(std::string_view text) {
  std::vector<std::size_t> sides;
  for (const std::string& part : split(folded(text), 'x')) {
    const std::optional<std::size_t> side = parse_count(part);
    if (!side || sides.size() == 3) {
      fail("⟦size⟧ cannot be {}; give COLUMNSxROWS as in 13x9, three sides, or from 1 to {} units",
           quote(text), most_units);
    }
    sides.push_back(*side);
  }
  Sides all = {1, 1, 1};
  std::ranges::copy(sides, all.begin());
  checked_units(all);
  return sides;
}

std::string describe(const Shape& shape) {
  if (has_one_side(shape.kind)) {
    return fmt::format("{} of {}", name_of(shape.kind), counted(shape.sides[0], "unit"));
  }
  return fmt::format("{} {} {}", size_text(shape), name_of(shape.kind),
                     shape.wrap == Wrap::none ? "lattice" : name_of(shape.wrap));
}

std::size_t checked_units(const Sides& sides) {
  double units = 1;  // A double cannot overflow here.
  for (const std::size_t side : sides) units *= static_cast<double>(side);
  if (units < 1 || units > most_units) {
    fail("this size has {:.0f} units; a map needs at least 1 and the limit is {}", units,
         most_units);
  }
  return static_cast<std::size_t>(units);
}

}  // namespace tessom
