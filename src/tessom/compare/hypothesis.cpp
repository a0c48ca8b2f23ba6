#include "tessom/compare/hypothesis.h"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/fail.h"

namespace tessom {
namespace {

// The chance of a statistic at least as large as `x`.
double upper_tail(const auto& distribution, double x) {
  return cdf(complement(distribution, x));
}

TestResult t_test(double t, double n, double effect) {
  return {t, std::isinf(t) ? 0 : 2 * upper_tail(boost::math::students_t(n - 1), std::abs(t)),
          effect};
}

struct TiedRanks {
  std::vector<double> ranks;  // From 1. Ties share their mean.
  double ties = 0;            // Σ (t³ - t) over the groups of t equal values.
};

TiedRanks tied_ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  TiedRanks result;
  for (const double value : values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    const auto equal = static_cast<double>(last - first);
    result.ranks.push_back(static_cast<double>(first - sorted.begin()) + (equal + 1) / 2);
    result.ties += equal * equal - 1;
  }
  return result;
}

void require_finite_values(std::span<const double> values) {
  for (const double value : values) {
    if (!std::isfinite(value)) fail("a test needs finite values, and one is {}", value);
  }
}

// The share of all choices of signs in which the positive ranks sum to at most `sum`.
double signed_rank_share(const std::vector<double>& ranks, double sum) {
  // Tied ranks end in a half, so sums are counted in halves.
  std::vector<double> ways(static_cast<std::size_t>(2 * sum) + 1);
  ways[0] = 1;
  for (const double rank : ranks) {
    const auto halves = static_cast<std::size_t>(2 * rank);
    for (std::size_t total = ways.size(); total-- > halves;) ways[total] += ways[total - halves];
  }
  return std::ldexp(std::accumulate(ways.begin(), ways.end(), 0.0),
                    -static_cast<int>(ranks.size()));
}

}  // namespace

TestResult friedman(const std::vector<std::vector<double>>& values) {
  for (const std::vector<double>& candidate : values) {
    require_finite_values(candidate);
    if (candidate.size() != values[0].size()) fail("every candidate needs a value for each fold");
  }
  if (values.size() < 2) return {};
  std::vector<double> rank_sums(values.size());
  double ties = 0;
  for (std::size_t fold = 0; fold < values[0].size(); ++fold) {
    std::vector<double> in_fold;
    in_fold.reserve(values.size());
    for (const std::vector<double>& candidate : values) in_fold.push_back(candidate[fold]);
    const TiedRanks ranked = tied_ranks(in_fold);
    for (std::size_t i = 0; i < values.size(); ++i) rank_sums[i] += ranked.ranks[i];
    ties += ranked.ties;
  }
  const auto k = static_cast<double>(values.size());
  const auto n = static_cast<double>(values[0].size());
  double spread = 0;
  for (const double sum : rank_sums) spread += std::pow(sum - n * (k + 1) / 2, 2);
  if (spread == 0) return {};
  const double statistic = 12 * spread / (n * k * (k + 1) - ties / (k - 1));
  return {statistic, upper_tail(boost::math::chi_squared(k - 1), statistic),
          statistic / (n * (k - 1))};
}

TestResult wilcoxon(std::span<const double> differences) {
  require_finite_values(differences);
  std::vector<double> signed_values(differences.begin(), differences.end());
  std::erase(signed_values, 0.0);
  if (signed_values.empty()) return {};
  std::vector<double> sizes = signed_values;
  for (double& size : sizes) size = std::abs(size);
  const TiedRanks ranked = tied_ranks(sizes);
  double positive = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (signed_values[i] > 0) positive += ranked.ranks[i];
  }
  const auto n = static_cast<double>(sizes.size());
  const double total = n * (n + 1) / 2;
  const double lesser = std::min(positive, total - positive);

  const bool is_plain = ranked.ties == 0 && sizes.size() == differences.size();
  const double deviation = std::sqrt((2 * total * (2 * n + 1) - ranked.ties / 2) / 24);
  const double tail = differences.size() <= (is_plain ? 50U : 13U)
                          ? signed_rank_share(ranked.ranks, lesser)
                          : upper_tail(boost::math::normal(), (total / 2 - lesser) / deviation);
  return {lesser, std::min(1.0, 2 * tail), (2 * positive - total) / total};
}

TestResult paired_t(std::span<const double> differences) {
  require_finite_values(differences);
  const auto n = static_cast<double>(differences.size());
  const double mean = std::accumulate(differences.begin(), differences.end(), 0.0) / n;
  if (n < 2 || mean == 0) return {};
  double squares = 0;
  for (const double difference : differences) squares += std::pow(difference - mean, 2);
  const double effect = mean / std::sqrt(squares / (n - 1));
  return t_test(effect * std::sqrt(n), n, effect);
}

TestResult corrected_t(std::span<const double> differences, std::size_t folds) {
  constexpr std::size_t most_with_repeats = 20;
  const double effect = paired_t(differences).effect;
  if (effect == 0) return {};
  const auto n =
      static_cast<double>(std::min(differences.size(), std::max(folds, most_with_repeats)));
  const double held_out_over_training = 1 / static_cast<double>(folds - 1);
  return t_test(effect / std::sqrt(1 / n + held_out_over_training), n, effect);
}

std::vector<double> holm(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> adjusted(order.size());
  double so_far = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    so_far = std::max(so_far, static_cast<double>(order.size() - rank) * p_values[order[rank]]);
    adjusted[order[rank]] = std::min(so_far, 1.0);
  }
  return adjusted;
}

}  // namespace tessom
