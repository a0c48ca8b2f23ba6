// A seeded sample of the rows, for what need not see them all.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// How many rows of this width are enough to judge the shape of the data.
std::size_t enough_rows(std::size_t columns);

// At most `most` of the rows that have a unit and some weight, in rising order.
std::vector<std::size_t> sampled_rows(const Placement& placement, std::size_t most);

// The value that has `share` of the weight at or below it, for each share. Gaps are left out, and
// the answers are missing values if nothing is left.
struct Weighed {
  double value = 0;
  double weight = 1;
};
std::vector<double> weighted_quantiles(std::vector<Weighed> values,
                                       const std::vector<double>& shares);
double weighted_median(std::vector<Weighed> values);

}  // namespace tessom
