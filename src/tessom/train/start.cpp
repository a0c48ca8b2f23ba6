#include "tessom/train/start.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tessom/core/fail.h"
#include "tessom/core/random.h"
#include "tessom/dataset/local_dataset.h"

namespace tessom {
namespace {

// Each unit's place in [-1, 1] along each direction of the lattice, the longest first. An axis
// that wraps is a circle, whose second direction comes after those of the other axes.
std::vector<std::vector<double>> directions_of(const Lattice& lattice) {
  struct Axis {
    std::size_t index;
    double least;
    double length;
  };
  std::vector<Axis> axes;
  for (std::size_t index = 0; index < 3; ++index) {
    const auto [least, greatest] = std::ranges::minmax(lattice.coordinates(index));
    if (greatest > least) axes.push_back({index, least, greatest - least});
  }
  std::ranges::stable_sort(axes, std::ranges::greater(), &Axis::length);

  std::vector<std::vector<double>> directions(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const double period = lattice.period()[axes[i].index];
    if (period > 0) directions.emplace_back();
    for (const double coordinate : lattice.coordinates(axes[i].index)) {
      const double along = coordinate - axes[i].least;
      if (period > 0) {
        // The odd phase keeps mirror-image units apart when the data has no axis for the sine.
        const double angle = 2 * std::numbers::pi * (along + 0.2) / period;
        directions[i].push_back(-std::cos(angle));
        directions.back().push_back(std::sin(angle));
      } else {
        directions[i].push_back(2 * along / axes[i].length - 1);
      }
    }
  }
  return directions;
}

Prototypes sample_start(Dataset& rows, std::size_t units, std::uint64_t seed) {
  Prototypes start = rows.drawn_rows(units, seed);
  if (rows.counts().has_missing) {
    const std::vector<double> mean = rows.principal_axes(0).mean;
    for (std::size_t i = 0; float& value : start.values()) {
      if (std::isnan(value)) value = static_cast<float>(mean[i % mean.size()]);
      ++i;
    }
  }
  return start;
}

Prototypes uniform_start(const Matrix<float>& box, std::size_t units, std::uint64_t seed) {
  Random random(seed);
  Prototypes start(units, box.columns());
  for (std::size_t unit = 0; unit < units; ++unit) {
    for (std::size_t k = 0; k < box.columns(); ++k) {
      const double value = std::lerp(double{box(0, k)}, double{box(1, k)}, random.uniform());
      start(unit, k) = std::isnan(value) ? 0 : static_cast<float>(value);
    }
  }
  return start;
}

Prototypes pca_start(Dataset& rows, const Lattice& lattice) {
  const auto directions = directions_of(lattice);
  const PrincipalAxes axes = rows.principal_axes(directions.size());
  const std::size_t found = axes.deviations.size();
  Prototypes start(lattice.units(), axes.mean.size());
  std::vector<double> point;
  for (std::size_t unit = 0; unit < lattice.units(); ++unit) {
    point = axes.mean;
    double shrink = 1;
    for (std::size_t i = 0; i < directions.size() && found > 0; ++i) {
      // A direction that the data lacks goes between the steps of its last one: no two units tie.
      if (i >= found) shrink /= std::numbers::sqrt2 * lattice.breadth();
      const std::size_t axis = std::min(i, found - 1);
      const double along = shrink * directions[i][unit] * axes.deviations[axis];
      for (std::size_t k = 0; k < point.size(); ++k) point[k] += along * axes.directions(axis, k);
    }
    std::ranges::transform(point, start.row(unit).begin(),
                           [](double x) { return static_cast<float>(x); });
  }
  return start;
}

}  // namespace

Prototypes starting_prototypes(const Samples& samples, const Lattice& lattice, Init init,
                               std::uint64_t seed) {
  LocalDataset rows(samples);
  return starting_prototypes(rows, lattice, init, seed);
}

Prototypes starting_prototypes(Dataset& rows, const Lattice& lattice, Init init,
                               std::uint64_t seed) {
  seed = seed_for_start(seed);
  switch (init) {
    case Init::pca:
      return pca_start(rows, lattice);
    case Init::samples:
      return sample_start(rows, lattice.units(), seed);
    case Init::uniform:
      return uniform_start(rows.bounding_box(), lattice.units(), seed);
    case Init::file:
      break;
  }
  fail("a start from a file needs the file's path in place of 'file'");
}

}  // namespace tessom
