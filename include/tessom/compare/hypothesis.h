// Tests of whether candidates that were measured on the same folds differ (Demšar 2006). The
// values must be finite. Where nothing differs, p is 1 and the effect is 0.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tessom {

struct TestResult {
  double statistic = 0;
  double p = 1;  // Two-sided.
  double effect = 0;
};

// `values` has a list for each candidate, with a value for each fold. The statistic is χ²,
// corrected for ties, and the effect is Kendall's W.
TestResult friedman(const std::vector<std::vector<double>>& values);

// Zeros are dropped and ties share their mean rank. As in SciPy, p is exact for up to 50
// differences, or 13 with ties or zeros, and otherwise from the normal distribution. The statistic
// is the lesser rank sum, and the effect is the rank-biserial correlation.
TestResult wilcoxon(std::span<const double> differences);

// The effect is Cohen's d of the differences. It and t are infinite if those are all equal.
TestResult paired_t(std::span<const double> differences);

// Folds share their training rows, so their mean varies more than that of independent trials. The
// corrected resampled t-test (Nadeau and Bengio 2003) allows for that. The rows were split into
// `folds` parts, once or more. Repeats add no rows, so they count only up to 20 folds in all.
TestResult corrected_t(std::span<const double> differences, std::size_t folds);

// Holm's (1979) step-down adjustment of p-values for their number.
std::vector<double> holm(std::span<const double> p_values);

}  // namespace tessom
