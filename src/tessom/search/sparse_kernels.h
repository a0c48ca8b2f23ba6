// The vectorised arithmetic of a search among sparse rows.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "tessom/core/sparse_rows.h"
#include "tessom/core/unit.h"

namespace tessom {

// A few prototypes, stored column by column, so that a nonzero meets them all in two cache lines.
// A row's score for each is offset + factor·(x·w).
struct PrototypeStrip {
  static constexpr std::size_t width = 32;
  Matrix<float> values;  // A row for each column.
  Unit first_unit = 0;
  std::array<double, width> offsets = {};
  std::array<double, width> factors = {};
};

// A row's least two scores so far.
struct LeastScores {
  std::array<double, 2> scores = {HUGE_VAL, HUGE_VAL};
  std::array<Unit, 2> units = {no_unit, no_unit};
};

// Updates the least scores of the rows from `first` on. An earlier unit wins a tie.
void keep_least_scores(const PrototypeStrip& strip, const SparseRows& rows, std::size_t first,
                       bool with_second, std::span<LeastScores> least);
// Sets a score for each unit of the strip.
void find_scores(const PrototypeStrip& strip, const SparseRow& row, double* scores);

double sum_of_squares(std::span<const float> values);

// Adds |a·factors[a] - b·factors[b]|², over the columns from `first` up to `last`, for each pair.
void add_pair_squares(const Prototypes& prototypes, std::span<const float> factors,
                      std::span<const std::array<Unit, 2>> pairs, std::size_t first,
                      std::size_t last, std::span<double> squares);

}  // namespace tessom
