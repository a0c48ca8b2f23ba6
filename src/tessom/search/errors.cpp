#include "tessom/search/errors.h"

#include <algorithm>
#include <numeric>

#include "tessom/core/fail.h"

namespace tessom {

namespace {

[[noreturn]] void refuse_no_rows() {
  fail("no row has both a unit and a weight above 0, so there is nothing to score");
}

Errors mean_errors(const Placement& placement, const auto& are_linked) {
  if (placement.runners_up.size() != placement.winners.size()) {
    fail("the topographic error needs a placement with runners-up");
  }
  Errors sums;
  double total = 0;
  for (std::size_t row = 0; row < placement.winners.size(); ++row) {
    const Unit winner = placement.winners[row];
    const Unit runner_up = placement.runners_up[row];
    if (winner == no_unit) continue;
    const double weight = placement.weight(row);
    const double distance = placement.distances[row];
    total += weight;
    sums.mse += weight * distance * distance;
    sums.quantization_error += weight * distance;
    if (runner_up != no_unit && !are_linked(winner, runner_up)) {
      sums.topographic_error += weight;
    }
  }
  if (total == 0) refuse_no_rows();
  return {sums.mse / total, sums.quantization_error / total, sums.topographic_error / total};
}

}  // namespace

Errors errors_of(const Lattice& lattice, const Placement& placement) {
  return mean_errors(placement, [&](Unit a, Unit b) { return lattice.linked(a, b); });
}

void ErrorSums::add(const std::vector<Link>& links, const Placement& placement) {
  const std::vector<double> own = placement.hits(totals.size() - 3);
  const double weight = std::reduce(own.begin(), own.end());
  if (weight == 0) return;
  const Errors means = mean_errors(placement, [&](Unit a, Unit b) {
    return std::ranges::binary_search(links, Link{std::min(a, b), std::max(a, b)});
  });
  auto total = totals.begin();
  for (const double hit : own) *total++ += hit;
  for (const double mean : {means.mse, means.quantization_error, means.topographic_error}) {
    *total++ += weight * mean;
  }
}

Errors ErrorSums::errors() const {
  const auto sums = totals.end() - 3;
  const double weight = std::reduce(totals.begin(), sums);
  if (weight == 0) refuse_no_rows();
  return {sums[0] / weight, sums[1] / weight, sums[2] / weight};
}

}  // namespace tessom
