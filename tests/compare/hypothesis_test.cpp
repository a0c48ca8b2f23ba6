#include "tessom/compare/hypothesis.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "tessom/compare/folds.h"

namespace tessom {
namespace {

// The share of all choices of signs whose signed ranks sum to something as far from 0.
double p_by_flipping_signs(std::vector<double> differences) {
  std::erase(differences, 0.0);
  const auto signed_sum = [&](unsigned flips) {
    double sum = 0;
    for (std::size_t i = 0; i < differences.size(); ++i) {
      double rank = 0.5;
      for (const double other : differences) {
        if (std::abs(other) <= std::abs(differences[i])) {
          rank += std::abs(other) == std::abs(differences[i]) ? 0.5 : 1;
        }
      }
      sum += (differences[i] > 0) == ((flips >> i & 1U) == 0) ? rank : -rank;
    }
    return std::abs(sum);
  };
  const unsigned choices = 1U << differences.size();
  const double observed = signed_sum(0);
  double as_far = 0;
  for (unsigned flips = 0; flips < choices; ++flips) {
    as_far += signed_sum(flips) >= observed ? 1 : 0;
  }
  return as_far / choices;
}

TEST(Wilcoxon, CountsEveryChoiceOfSignsWithTiesAndZeros) {
  EXPECT_TRUE(rc::check([] {
    std::vector<double> differences(*rc::gen::inRange<std::size_t>(0, 9));
    for (double& difference : differences) difference = *rc::gen::inRange(0, 8) - 3;
    RC_ASSERT(wilcoxon(differences).p == p_by_flipping_signs(differences));
  }));
}

TEST(PairedT, AConstantDifferenceIsCertain) {
  EXPECT_EQ(paired_t(std::vector{2.0, 2.0, 2.0}).p, 0);
}

TEST(Folds, TheNumberToDetectADifferenceIsTheLeastThatCan) {
  for (std::size_t candidates = 2; candidates < 30; ++candidates) {
    const auto least_p = [&](std::size_t folds) {
      std::vector<double> p_values(candidates * (candidates - 1) / 2, 1);
      std::vector<double> wins;
      while (wins.size() < folds) wins.push_back(static_cast<double>(wins.size() + 1));
      p_values[0] = wilcoxon(wins).p;
      return holm(p_values)[0];
    };
    EXPECT_LT(least_p(folds_to_detect(candidates)), significance_level);
    EXPECT_GE(least_p(folds_to_detect(candidates) - 1), significance_level);
  }
}

}  // namespace
}  // namespace tessom
