// Candidates that were measured on the same folds, and the tests of their differences.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tessom/compare/hypothesis.h"
#include "tessom/measure/scores.h"
#include "tessom/train/schedule.h"

namespace tessom {

inline constexpr std::array deciding_measures = {Measure::mse, Measure::trustworthiness,
                                                 Measure::continuity};

// A difference is real if it is significant and at least this large.
inline constexpr double least_real_share = 0.01;           // Of the MSE or the loss.
inline constexpr double least_real_neighbourhood = 0.002;  // In trustworthiness or continuity.

struct CandidateResult {
  std::string name;
  std::map<Measure, std::vector<double>> folds = {};  // On the held-out rows.
  double units = 0;                                   // The mean, since a growing map's vary.
  std::size_t dimensions = 0;                         // Of its lattice, or 0 for a graph.

  // Contenders' errors are in the same units only if this is equal: the first that measures so.
  std::size_t space = 0;

  // With forbidden regions, how many prototypes lay inside them in each fold.
  std::vector<double> forbidden_prototypes = {};

  // What it was trained with, or tuned from, if its smoothing was made equal to the others'.
  std::optional<Schedule> sigma = {};
};

bool differ_in_dimensions(const std::vector<CandidateResult>& results);

// Of the values that are not NaN, and NaN if there are none.
double mean_of_folds(const std::vector<double>& values);

// In each fold, the lower of trustworthiness and continuity. Folding a lattice buys the one with
// the other, so their mean would hide it.
std::vector<double> neighbourhoods_kept(const CandidateResult& result);

// In each fold, the logarithm of the loss: the MSE times what neighbourhoods_kept() lacks of 1.
// A share off the one is thus worth the same share off the other.
std::vector<double> log_losses(const CandidateResult& result);

// Of the values of candidate `a` less those of `b`. The adjustments are Holm's, for all the pairs.
struct PairTest {
  std::size_t a = 0;
  std::size_t b = 0;
  double difference = 0;
  TestResult wilcoxon = {};
  TestResult t = {};
  double p_adjusted = 1;
  double t_p_adjusted = 1;

  // The one that decides. For the loss and the deciding measures, it is adjusted for the pairs of
  // all four together.
  TestResult corrected = {};
  double corrected_p_adjusted = 1;
};

struct MeasureTests {
  TestResult friedman;
  std::vector<PairTest> pairs;

  // With its signs turned if `a` comes after `b`.
  PairTest between(std::size_t a, std::size_t b) const;
};

struct Differences {
  std::map<Measure, MeasureTests> of_measures;
  MeasureTests of_loss;
};

// The rows were split into `folds` parts, once or more. A fold in which a measure is undefined for
// some candidate is left out of its tests.
Differences test_differences(const std::vector<CandidateResult>& results, std::size_t folds);

}  // namespace tessom
