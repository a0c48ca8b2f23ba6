#include "tessom/theory/mean_ode.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"

namespace tessom::theory {
namespace {

// ∫ (x - weight)^power f(x) dx over each cell.
std::vector<double> cell_moments(Density density, std::span<const double> weights, int power) {
  const std::vector<double> borders = cell_borders(density, weights);
  std::vector<double> moments(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    moments[i] = integral(density, {borders[i], borders[i + 1]},
                          [&](double x) { return std::pow(x - weights[i], power); });
  }
  return moments;
}

// A square matrix that is 0 more than `width` from its diagonal.
class Band {
 public:
  Band(std::size_t size, std::size_t width) : width_(width), values_(size, 2 * width + 1) {}

  double& at(std::size_t i, std::size_t j) { return values_(i, j + width_ - i); }
  std::size_t begin(std::size_t i) const { return i - std::min(i, width_); }
  std::size_t end(std::size_t i) const { return std::min(values_.rows(), i + width_ + 1); }

  // Eigen has no banded solver. For a log-concave density the diagonal dominates, so elimination
  // needs no pivots.
  std::vector<double> solve(std::vector<double> x) && {
    for (std::size_t pivot = 0; pivot < x.size(); ++pivot) {
      for (std::size_t i = pivot + 1; i < end(pivot); ++i) {
        const double factor = at(i, pivot) / at(pivot, pivot);
        for (std::size_t j = pivot; j < end(pivot); ++j) at(i, j) -= factor * at(pivot, j);
        x[i] -= factor * x[pivot];
      }
    }
    for (std::size_t i = x.size(); i-- > 0;) {
      for (std::size_t j = i + 1; j < end(i); ++j) x[i] -= at(i, j) * x[j];
      x[i] /= at(i, i);
    }
    return x;
  }

 private:
  std::size_t width_;
  Matrix<double> values_;
};

struct Flow {
  std::vector<double> masses;  // The probability that a step moves each unit.
  std::vector<double> pulls;   // dm/dt
  Band slopes;
};

// With `about_means`, the slopes are those of pull / mass, times the mass. They are the same at an
// equilibrium, and away from one they give Newton's method a far better step.
Flow flow_at(const Chain& chain, std::span<const double> weights, bool about_means) {
  const std::size_t n = chain.units;
  const std::vector<double> borders = cell_borders(chain.density, weights);
  const std::vector<double> masses = cell_moments(chain.density, weights, 0);
  const std::vector<double> offsets = cell_moments(chain.density, weights, 1);
  Flow flow = {std::vector<double>(n), std::vector<double>(n),
               Band(n, std::min(chain.neighbours, n) + 1)};
  for (std::size_t i = 0; i < n; ++i) {
    const Reach reach = reach_of(chain, i);
    for (std::size_t cell = reach.first; cell < reach.last; ++cell) {
      flow.masses[i] += masses[cell];
      flow.pulls[i] += offsets[cell] + (weights[cell] - weights[i]) * masses[cell];
    }
    flow.slopes.at(i, i) = -flow.masses[i];
    const double centre = weights[i] + (about_means ? flow.pulls[i] / flow.masses[i] : 0);
    for (const std::size_t border : {reach.first, reach.last}) {
      if (border == 0 || border == n) continue;
      // A border moves half as far as either weight beside it.
      const double gain = (borders[border] - centre) * density_at(chain.density, borders[border]);
      for (const std::size_t j : {border - 1, border}) {
        flow.slopes.at(i, j) += (border == reach.last ? gain : -gain) / 2;
      }
    }
  }
  return flow;
}

// Units that share all their neighbours meet, and may then cross by a rounding error.
bool rises_within_support(Density density, std::span<const double> weights) {
  constexpr double slack = 1e-12;
  const auto falls = [](double a, double b) { return !(a <= b + slack); };
  return weights.front() > support(density).from && weights.back() < support(density).to &&
         std::ranges::adjacent_find(weights, falls) == weights.end();
}

}  // namespace

std::vector<double> cell_borders(Density density, std::span<const double> weights) {
  std::vector<double> borders = {support(density).from};
  for (std::size_t i = 1; i < weights.size(); ++i) {
    borders.push_back((weights[i - 1] + weights[i]) / 2);
  }
  borders.push_back(support(density).to);
  return borders;
}

std::vector<double> cell_probabilities(Density density, std::span<const double> weights) {
  return cell_moments(density, weights, 0);
}

double distortion_on_line(Density density, std::span<const double> weights) {
  double sum = 0;
  for (const double part : cell_moments(density, weights, 2)) sum += part;
  return sum;
}

Reach reach_of(const Chain& chain, std::size_t unit) {
  return {unit - std::min(unit, chain.neighbours),
          std::min(chain.units, unit + chain.neighbours + 1)};
}

std::vector<double> equilibrium(const Chain& chain) {
  constexpr int most_iterations = 200;
  constexpr double close_enough = 1e-8;  // The step that follows squares it.
  std::vector<double> weights = even_quantiles(chain.density, chain.units, 0.5);
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    Flow flow = flow_at(chain, weights, true);
    const std::vector<double> step = std::move(flow.slopes).solve(flow.pulls);
    std::vector<double> next = weights;
    for (int halvings = 0; halvings < 60; ++halvings) {
      for (std::size_t i = 0; i < chain.units; ++i) {
        next[i] = weights[i] - std::ldexp(step[i], -halvings);
      }
      if (rises_within_support(chain.density, next)) break;
    }
    weights = next;
    if (std::ranges::all_of(step, [](double move) { return std::abs(move) < close_enough; })) {
      // The middle of a symmetric chain is then 0, and not a rounding error.
      for (double& weight : weights) weight = std::abs(weight) < 1e-10 ? 0 : weight;
      std::ranges::sort(weights);
      return weights;
    }
  }
  fail("found no equilibrium of {} units with {} neighbours", chain.units, chain.neighbours);
}

Matrix<double> jacobian(const Chain& chain, std::span<const double> weights) {
  Band band = flow_at(chain, weights, false).slopes;
  Matrix<double> matrix(chain.units, chain.units);
  for (std::size_t i = 0; i < chain.units; ++i) {
    for (std::size_t j = band.begin(i); j < band.end(i); ++j) matrix(i, j) = band.at(i, j);
  }
  return matrix;
}

}  // namespace tessom::theory
