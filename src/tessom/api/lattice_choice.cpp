#include "tessom/api/lattice_choice.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/principal_axes.h"
#include "tessom/lattice/grid.h"
#include "tessom/lattice/sizing.h"

namespace tessom {
namespace {

constexpr double widest_aspect = 2;

}  // namespace

Lattice requested_lattice(const LatticeRequest& request, std::vector<std::string>& notes) {
  const std::vector<std::size_t>& size = request.size;
  if (size.empty() || size.size() > 3) fail("a size has one, two or three numbers");
  const LatticeKind kind =
      request.kind.value_or(size.size() == 3 ? LatticeKind::cubic : LatticeKind::hexagonal);
  Shape shape = {kind, {1, 1, 1}, request.wrap.value_or(Wrap::none)};
  std::ranges::copy(size, shape.sides.begin());
  if (size.size() > 1) return grid(shape);

  shape = shape_with(kind, shape.wrap, size[0]);
  if (checked_units(shape.sides) != size[0]) {
    notes.push_back(fmt::format("{} units would make a thin strip, so the map has {}", size[0],
                                checked_units(shape.sides)));
  }
  return grid(shape);
}

Lattice lattice_for(const Samples& samples, const LatticeRequest& request, std::size_t most) {
  std::size_t rows = 0;
  for (std::size_t row = 0; row < samples.rows(); ++row) rows += samples.counts(row) ? 1 : 0;
  return lattice_for(rows, principal_axes(samples, 2).deviations, request, most);
}

std::size_t default_units(std::size_t rows, std::size_t most) {
  const auto by_rows = static_cast<std::size_t>(std::lround(5 * std::sqrt(rows)));
  return std::max<std::size_t>(std::min({by_rows, rows, most}), 1);
}

Lattice lattice_for(std::size_t rows, const std::vector<double>& deviations,
                    const LatticeRequest& request, std::size_t most) {
  const double aspect = deviations.size() == 2 ? deviations[0] / deviations[1] : widest_aspect;
  return grid(shape_near(request.kind.value_or(LatticeKind::hexagonal),
                         request.wrap.value_or(Wrap::none), default_units(rows, most),
                         std::min(aspect, widest_aspect)));
}

}  // namespace tessom
