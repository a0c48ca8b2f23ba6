// The vectorised arithmetic that takes a table's numbers to the search. Each works on a block of
// rows, and adds up each column in the order of the rows, so every CPU gives the same bits.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"

namespace tessom {

// Each of these has an entry for each column.
struct ColumnSums {
  explicit ColumnSums(std::size_t width) : sums(width), known(width), too_large(width) {}

  std::vector<double> sums;
  std::vector<double> known;      // Counts of the values that a float can hold,
  std::vector<double> too_large;  // and of those that it cannot.
};

void add_sums(const Matrix<double>& block, ColumnSums& totals);

// As the fields of `Moments`.
struct ColumnMoments {
  explicit ColumnMoments(std::vector<double> origins);

  std::vector<double> origin;
  std::array<std::vector<double>, 5> powers;  // From the weight up to the fourth.
  std::vector<double> least;
  std::vector<double> greatest;
  std::vector<double> at_least;
  std::vector<double> at_greatest;
  std::vector<double> one_row;
};

// `weights` is empty, or has one for each row. A row of no weight is left out.
void add_moments(const Matrix<double>& block, std::span<const double> weights,
                 ColumnMoments& moments);

struct ColumnScales {
  std::vector<double> centres;
  std::vector<double> factors;
  std::vector<double> lows;  // The caller sees to a value beyond one of these.
  std::vector<double> highs;
};

// Sets `scaled` to (value - centre)·factor, and `beyond` to the places of the values that are out
// of their range, in no order. Returns whether any value is missing.
bool scale_block(const Matrix<double>& block, const ColumnScales& scales, float* scaled,
                 std::vector<std::size_t>& beyond);

// The length of a row's known values, scaled up for those that are missing.
double length_of_row(std::span<const double> values);

// Scales each row to that length. A row of zeros becomes a row of missing values.
void take_directions(Matrix<double>& block);

}  // namespace tessom
