// Which candidate to use, and why, in plain words. It goes by the MSE and trustworthiness, since
// the topographic error favours lattices with more links.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "tessom/compare/comparison.h"

namespace tessom {

// A difference is real if it is significant and at least this large.
inline constexpr double least_real_mse_share = 0.01;
inline constexpr double least_real_trustworthiness = 0.002;

struct Advice {
  std::size_t choice = 0;
  bool differs = false;  // Whether any difference among those in the running is real.
  std::string text;
};

// It keeps to the first candidate unless another really beats it.
Advice advise(const std::vector<CandidateResult>& results,
              const std::map<Measure, MeasureTests>& tests);

}  // namespace tessom
