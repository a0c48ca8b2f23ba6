// Optimal quantizers: the points with the least mean squared distance from an input to the nearest
// of them. They are the limits of the online rule with no neighbours.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/theory/density.h"
#include "tessom/theory/effort.h"

namespace tessom::theory {

struct Quantizer {
  Matrix<double> points;              // A row for each, in rising order.
  std::vector<double> probabilities;  // Of their cells.
  double distortion = 0;
};

struct QuantizerSearch {
  Density density = Density::normal;
  std::size_t units = 8;
  std::size_t dimensions = 1;
  std::size_t starts = 0;  // 0: from 16 for few points down to 1 for many.
};

// On a line this is the optimum. In more dimensions it is the best local optimum of some starts.
Quantizer quantize(const QuantizerSearch& search, const Effort& effort = {});

// That quantizer last, after those with a half of its points, a quarter, and so on down to one.
std::vector<Quantizer> quantize_by_halves(const QuantizerSearch& search, const Effort& effort = {});

// The a in value ∝ points^a, over the last four quantizers.
double power_of_size(const std::vector<Quantizer>& quantizers, const std::vector<double>& values);

}  // namespace tessom::theory
