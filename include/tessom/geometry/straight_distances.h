// What the measures of quality ask of a geometry: straight distances among some prepared rows and a
// map's prototypes.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/unit.h"

namespace tessom {

// From some of a list of points, given by their places in it, to the whole list: a row for each.
// It is fastest for a few dozen.
using DistancesFrom = std::function<Matrix<double>(std::span<const std::size_t> some)>;

// It borrows the rows and the prototypes, and threads may share it. An unknown distance is NaN.
class StraightDistances {
 public:
  virtual ~StraightDistances() = default;

  virtual double to_unit(std::size_t row, Unit unit) const = 0;
  virtual double between(Unit a, Unit b) const = 0;
  // Otherwise the next two cannot be asked, as for new rows of dissimilarities.
  virtual bool knows_pairs() const { return true; }
  // From each of these rows to their weighted mean.
  virtual std::vector<double> to_mean(std::span<const std::size_t> rows) const = 0;
  virtual DistancesFrom among_rows(std::span<const std::size_t> rows) const = 0;
  virtual DistancesFrom among_units() const = 0;
};

}  // namespace tessom
