// Candidates that were measured on the same folds, and the tests of their differences.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "tessom/compare/hypothesis.h"
#include "tessom/measure/scores.h"

namespace tessom {

struct CandidateResult {
  std::string name;
  std::map<Measure, std::vector<double>> folds = {};  // On the held-out rows.
  double units = 0;                                   // The mean, since a growing map's vary.
  std::size_t dimensions = 0;                         // Of its lattice, or 0 for a graph.

  // Contenders' errors are in the same units only if this is equal: the first that measures so.
  std::size_t space = 0;

  // With forbidden regions, how many prototypes lay inside them in each fold.
  std::vector<double> forbidden_prototypes = {};
};

bool differ_in_dimensions(const std::vector<CandidateResult>& results);

// Of the values that are not NaN, and NaN if there are none.
double mean_of_folds(const std::vector<double>& values);

// Of the values of candidate `a` less those of `b`. The adjustments are Holm's, for all the pairs.
struct PairTest {
  std::size_t a = 0;
  std::size_t b = 0;
  double difference = 0;
  TestResult wilcoxon = {};
  TestResult t = {};
  double p_adjusted = 1;
  double t_p_adjusted = 1;
};

struct MeasureTests {
  TestResult friedman;
  std::vector<PairTest> pairs;

  // With its signs turned if `a` comes after `b`.
  PairTest between(std::size_t a, std::size_t b) const;
};

// A fold in which the measure is undefined for some candidate is left out.
MeasureTests test_differences(const std::vector<CandidateResult>& results, Measure measure);

}  // namespace tessom
