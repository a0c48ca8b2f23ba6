#include "tessom/compare/comparison.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"

namespace tessom {
namespace {

using FoldValues = std::vector<std::vector<double>>;  // For each candidate, a value for each fold.

FoldValues defined_folds(const FoldValues& all) {
  FoldValues values(all.size());
  for (std::size_t fold = 0; fold < all.at(0).size(); ++fold) {
    const auto is_defined = [&](const auto& each) { return std::isfinite(each.at(fold)); };
    if (!std::ranges::all_of(all, is_defined)) continue;
    for (std::size_t i = 0; i < values.size(); ++i) values[i].push_back(all[i][fold]);
  }
  return values;
}

// Holm's correction for all the pairs of all of `family`.
void adjust(const std::vector<MeasureTests*>& family, TestResult PairTest::*test,
            double PairTest::*adjusted) {
  std::vector<double> p_values;
  for (const MeasureTests* tests : family) {
    for (const PairTest& pair : tests->pairs) p_values.push_back((pair.*test).p);
  }
  p_values = holm(p_values);
  for (auto next = p_values.begin(); MeasureTests * tests : family) {
    for (PairTest& pair : tests->pairs) pair.*adjusted = *next++;
  }
}

MeasureTests tests_of(const std::vector<CandidateResult>& results, std::size_t folds,
                      const auto& values_of) {
  FoldValues values(results.size());
  std::ranges::transform(results, values.begin(), values_of);
  values = defined_folds(values);
  MeasureTests tests = {friedman(values), {}};
  for (std::size_t a = 0; a < values.size(); ++a) {
    for (std::size_t b = a + 1; b < values.size(); ++b) {
      std::vector<double> differences(values[a].size());
      std::ranges::transform(values[a], values[b], differences.begin(), std::minus());
      tests.pairs.push_back({.a = a,
                             .b = b,
                             .difference = mean_of_folds(differences),
                             .wilcoxon = wilcoxon(differences),
                             .t = paired_t(differences),
                             .corrected = corrected_t(differences, folds)});
    }
  }
  adjust({&tests}, &PairTest::wilcoxon, &PairTest::p_adjusted);
  adjust({&tests}, &PairTest::t, &PairTest::t_p_adjusted);
  adjust({&tests}, &PairTest::corrected, &PairTest::corrected_p_adjusted);
  return tests;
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

std::vector<double> neighbourhoods_kept(const CandidateResult& result) {
  std::vector<double> lower = result.folds.at(Measure::trustworthiness);
  std::ranges::transform(lower, result.folds.at(Measure::continuity), lower.begin(),
                         [](double a, double b) { return std::fmin(a, b); });
  return lower;
}

std::vector<double> log_losses(const CandidateResult& result) {
  std::vector<double> losses = neighbourhoods_kept(result);
  std::ranges::transform(
      result.folds.at(Measure::mse), losses, losses.begin(), [](double mse, double kept) {
        const double lost = std::isnan(kept) ? 1 : 1 - kept;
        return std::log(std::max(mse, 1e-300) * (lost + least_real_neighbourhood));
      });
  return losses;
}

PairTest MeasureTests::between(std::size_t a, std::size_t b) const {
  const std::pair wanted(std::min(a, b), std::max(a, b));
  const auto ids_of = [](const PairTest& pair) { return std::pair(pair.a, pair.b); };
  const auto found = std::ranges::lower_bound(pairs, wanted, {}, ids_of);
  if (found == pairs.end() || ids_of(*found) != wanted) {
    fail("candidates {} and {} were not tested as a pair", a, b);
  }
  PairTest pair = *found;
  if (a < b) return pair;
  std::swap(pair.a, pair.b);
  for (double* value : {&pair.difference, &pair.wilcoxon.effect, &pair.t.statistic, &pair.t.effect,
                        &pair.corrected.statistic, &pair.corrected.effect}) {
    *value = 0 - *value;  // Unlike -x, this leaves no sign on 0.
  }
  return pair;
}

Differences test_differences(const std::vector<CandidateResult>& results, std::size_t folds) {
  Differences found = {{}, tests_of(results, folds, log_losses)};
  for (const auto& entry : results.at(0).folds) {
    found.of_measures[entry.first] = tests_of(
        results, folds, [&](const CandidateResult& each) { return each.folds.at(entry.first); });
  }
  std::vector<MeasureTests*> deciding = {&found.of_loss};
  for (const Measure measure : deciding_measures) {
    deciding.push_back(&found.of_measures.at(measure));
  }
  adjust(deciding, &PairTest::corrected, &PairTest::corrected_p_adjusted);
  return found;
}

}  // namespace tessom
