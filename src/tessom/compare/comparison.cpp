#include "tessom/compare/comparison.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"

namespace tessom {
namespace {

std::vector<std::vector<double>> defined_folds(const std::vector<CandidateResult>& results,
                                               Measure measure) {
  std::vector<std::vector<double>> values(results.size());
  for (std::size_t fold = 0; fold < results.at(0).folds.at(measure).size(); ++fold) {
    const auto value_of = [&](const CandidateResult& each) {
      return each.folds.at(measure).at(fold);
    };
    if (!std::ranges::all_of(
            results, [](double x) { return std::isfinite(x); }, value_of)) {
      continue;
    }
    for (std::size_t i = 0; i < values.size(); ++i) values[i].push_back(value_of(results[i]));
  }
  return values;
}

}  // namespace

bool differ_in_dimensions(const std::vector<CandidateResult>& results) {
  return std::ranges::adjacent_find(results, std::not_equal_to(), &CandidateResult::dimensions) !=
         results.end();
}

double mean_of_folds(const std::vector<double>& values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return count > 0 ? sum / count : missing_value;
}

PairTest MeasureTests::between(std::size_t a, std::size_t b) const {
  const auto found = std::ranges::find_if(pairs, [&](const PairTest& pair) {
    return pair.a == std::min(a, b) && pair.b == std::max(a, b);
  });
  if (found == pairs.end()) fail("candidates {} and {} were not tested as a pair", a, b);
  PairTest pair = *found;
  if (a < b) return pair;
  std::swap(pair.a, pair.b);
  for (double* value :
       {&pair.difference, &pair.wilcoxon.effect, &pair.t.statistic, &pair.t.effect}) {
    *value = 0 - *value;  // Unlike -x, this leaves no sign on 0.
  }
  return pair;
}

MeasureTests test_differences(const std::vector<CandidateResult>& results, Measure measure) {
  const std::vector<std::vector<double>> values = defined_folds(results, measure);
  MeasureTests tests = {friedman(values), {}};
  std::vector<double> by_ranks;
  std::vector<double> by_t;
  for (std::size_t a = 0; a < values.size(); ++a) {
    for (std::size_t b = a + 1; b < values.size(); ++b) {
      std::vector<double> differences(values[a].size());
      std::ranges::transform(values[a], values[b], differences.begin(), std::minus());
      tests.pairs.push_back(
          {a, b, mean_of_folds(differences), wilcoxon(differences), paired_t(differences)});
      by_ranks.push_back(tests.pairs.back().wilcoxon.p);
      by_t.push_back(tests.pairs.back().t.p);
    }
  }
  by_ranks = holm(by_ranks);
  by_t = holm(by_t);
  for (std::size_t i = 0; i < tests.pairs.size(); ++i) {
    tests.pairs[i].p_adjusted = by_ranks[i];
    tests.pairs[i].t_p_adjusted = by_t[i];
  }
  return tests;
}

}  // namespace tessom
