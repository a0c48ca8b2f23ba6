// Which way of training suits a table best: every candidate is cross-validated on the same folds.
#pragma once

#include <vector>

#include "tessom/api/fit.h"
#include "tessom/compare/candidates.h"

namespace tessom {

// Candidates with no size get the same number of units. One with regions is joined by a plain map.
// A lone candidate that names no lattice stands for the five tilings, a chain and a cubic lattice.
// A lone one that is tuned is joined by itself untuned.
Comparison compare(const Table& given, std::vector<Candidate> candidates = {{}},
                   const CompareOptions& options = {});

}  // namespace tessom
