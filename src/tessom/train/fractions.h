// The share of the way, η·θ, that each unit moves in a step of the online rule.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/lattice/lattice.h"
#include "tessom/lattice/rings.h"
#include "tessom/search/vector_math.h"
#include "tessom/train/kernel.h"
#include "tessom/train/lattice_lines.h"

namespace tessom {

// A move by exp(-21), under a billionth of the way, is lost in a float's rounding.
inline constexpr double online_kernel_depth = 21;

// A regular lattice's units, in the order of their numbers. Each row of them lies on one line or
// zigzags between two, and after a few rows their places repeat.
template <class Number>
struct UnitPattern {
  LatticeLines groups;
  std::vector<Stretch> stretches;
  Matrix<Number> along;   // D² from each place to those of the first few rows' units.
  Matrix<Number> across;  // D² from each line to each line.

  static std::optional<UnitPattern> of(const Lattice& lattice);
};

// For float or double.
template <class Number>
class Fractions {
 public:
  // Borrows both. A range is widened with zeros to whole blocks of `block_units`, a power of 2.
  Fractions(const Lattice& lattice, const std::optional<UnitPattern<Number>>& pattern,
            std::size_t block_units = 1);

  // From now on, the fractions of the other blocks may be wrong.
  void keep_to(const std::function<bool(std::size_t block)>& is_wanted);

  // Returns the units that may move. The others stay.
  UnitRange set(const Neighbourhood& neighbourhood, double rate, Unit winner);

  std::span<const Number> of(UnitRange range) const {
    return std::span(values_).subspan(range.first, range.size());
  }

 private:
  UnitRange set_by_axis(const Neighbourhood& gaussian, double rate, Unit winner);
  UnitRange set_by_ring(const Neighbourhood& neighbourhood, double rate, Unit winner);
  UnitRange set_by_unit(const Neighbourhood& neighbourhood, double rate, Unit winner);

  const Lattice* lattice_;
  const UnitPattern<Number>* pattern_;
  std::size_t block_units_;
  std::optional<Rings> rings_;  // Where D counts links.
  std::vector<Stretch> stretches_;
  std::vector<double> weights_;
  std::vector<Number> factors_;
  std::vector<Number> values_;  // For each unit.
};

}  // namespace tessom
