// What is read from a simulation's numbers.
#pragma once

#include <span>

namespace tessom::theory {

struct Estimate {
  double mean = 0;
  double standard_error = 0;  // NaN for one value.
};

// Of independent values.
Estimate estimate_of(std::span<const double> values);

// The least-squares a in y = c·x^a. NaN unless all are positive and the x differ.
double power_between(std::span<const double> x, std::span<const double> y);

}  // namespace tessom::theory
