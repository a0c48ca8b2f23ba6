#include "tessom/fit/lattice_choice.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/text.h"
#include "tessom/lattice/grid.h"
#include "tessom/lattice/sizing.h"

namespace tessom {
namespace {

constexpr double widest_aspect = 2;

// Prototypes are dense however sparse the rows are. By default they take about 100 MB at most.
constexpr std::size_t most_numbers_for_sparse = 25'000'000;
constexpr std::size_t fewest_units_for_sparse = 100;

// A start says how large the map is, and a starting map also says what the user does not.
Lattice lattice_of_start(const Start& start, LatticeRequest request,
                         std::vector<std::string>& notes) {
  if (const auto* const map = std::get_if<Map>(&start)) {
    if (!request.kind && !request.wrap) return map->lattice;
    const Shape& shape = map->lattice.shape();
    request = {request.kind.value_or(shape.kind), parse_size(size_text(shape)),
               request.wrap.value_or(shape.wrap)};
  } else if (request.kind == LatticeKind::chain || request.kind == LatticeKind::ring) {
    request.size = {std::get<Table>(start).rows};
  } else {
    fail("a start from a table needs the ⟦size⟧ of the map, for its {}",
         counted(std::get<Table>(start).rows, "unit"));
  }
  return requested_lattice(request, notes);
}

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

Lattice chosen_lattice(const FitOptions& options, Dataset& rows, std::size_t most,
                       std::vector<std::string>& notes) {
  if (const auto* const lattice = std::get_if<Lattice>(&options.lattice)) return *lattice;
  const auto& request = std::get<LatticeRequest>(options.lattice);
  if (!request.size.empty()) return requested_lattice(request, notes);
  if (options.start) return lattice_of_start(*options.start, request, notes);
  const auto count = static_cast<std::size_t>(rows.counts().rows);
  return lattice_for(rows, request, default_units(options, count, most));
}

std::size_t default_units(const FitOptions& options, std::size_t rows, std::size_t most) {
  constexpr std::size_t rows_per_unit_with_target = 4;
  auto by_rows = static_cast<std::size_t>(std::lround(5 * std::sqrt(rows)));
  if (!options.columns.target.empty()) {
    by_rows = std::max(by_rows, rows / rows_per_unit_with_target);
  }
  return std::max<std::size_t>(std::min({by_rows, rows, most}), 1);
}

Lattice lattice_for(Dataset& rows, const LatticeRequest& request, std::size_t units) {
  if (rows.counts().is_sparse) {
    units = std::min(
        units, std::max(most_numbers_for_sparse / rows.counts().columns, fewest_units_for_sparse));
  }
  const std::vector<double> deviations = rows.principal_axes(2).deviations;
  const double aspect = deviations.size() == 2 ? deviations[0] / deviations[1] : widest_aspect;
  return grid(shape_near(request.kind.value_or(LatticeKind::hexagonal),
                         request.wrap.value_or(Wrap::none), units,
                         std::min(aspect, widest_aspect)));
}

}  // namespace tessom
