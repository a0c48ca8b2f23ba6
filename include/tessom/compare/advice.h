// Which candidate to use, and why, in plain words. It goes by the MSE, trustworthiness and
// continuity, since the topographic error favours lattices with more links.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "tessom/compare/comparison.h"

namespace tessom {

struct Advice {
  std::size_t choice = 0;
  bool differs = false;  // Whether any difference among those that were weighed is real.
  std::string text;
};

// It keeps to the first candidate unless another really beats it, and passes over lattices with
// more dimensions than the data, whose `intrinsic_dimension` may be NaN.
Advice advise(const std::vector<CandidateResult>& results,
              const std::map<Measure, MeasureTests>& tests, const MeasureTests& loss_tests,
              double intrinsic_dimension);

}  // namespace tessom
