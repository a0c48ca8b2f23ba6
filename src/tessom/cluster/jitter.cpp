#include "tessom/cluster/jitter.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tessom {
namespace {

// As a share of the step between two answers. It leaves a dip between them that is no valley.
constexpr double category_noise = 0.5;
constexpr double jitter_power = 0.6;
constexpr double spike = 5;

// Box and Muller 1958.
double normal_deviate(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

}  // namespace

Jitter::Jitter(std::span<const float> column, bool is_category) : sorted_(sorted_values(column)) {
  const SortedValues& sorted = sorted_;
  if (is_category) {
    float step = 0;
    for (std::size_t i = 1; i < sorted.size(); ++i) {
      step = std::max(step, sorted[i].first - sorted[i - 1].first);
    }
    deviation_ = category_noise * step;
    return;
  }
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || sorted[i].first != sorted[i - 1].first) starts.push_back(i);
  }
  const std::size_t values = starts.size();
  starts.push_back(sorted.size());
  const auto count = [&](std::size_t at) {
    return static_cast<double>(starts[at + 1] - starts[at]);
  };
  const auto reach = [&](std::size_t from, std::size_t to) {
    // A spike, such as at 0, beside values that seldom recur faces all of them.
    const auto beyond = static_cast<double>(to > from ? sorted.size() - starts[to] : starts[from]);
    const double facing = count(from) > spike * count(to) ? beyond : count(to);
    return std::abs(sorted[starts[to]].first - sorted[starts[from]].first) /
           (1 + std::pow(count(from) / facing, jitter_power));
  };
  for (std::size_t at = 0; values > 1 && at < values; ++at) {
    if (count(at) == 1) continue;
    ties_.push_back({starts[at], starts[at + 1], reach(at, at > 0 ? at - 1 : at + 1),
                     reach(at, at + 1 < values ? at + 1 : at - 1)});
  }
}

void Jitter::add_to(std::span<float> column, Random& random) const {
  if (deviation_) {
    for (float& value : column) value += static_cast<float>(*deviation_ * normal_deviate(random));
  }
  for (const auto& [first, last, below, above] : ties_) {
    for (std::size_t i = first; i < last; ++i) {
      column[sorted_[i].second] += static_cast<float>(random.uniform() * (below + above) - below);
    }
  }
}

}  // namespace tessom
