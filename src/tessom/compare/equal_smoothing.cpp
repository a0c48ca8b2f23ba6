// At one σ, a lattice with fewer links is smoothed less, which lowers its error. So each lattice
// gets the σ at which its kernel has the same total weight as on the others.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "tessom/compare/steps.h"
#include "tessom/core/text.h"
#include "tessom/lattice/grid.h"
#include "tessom/lattice/sizing.h"
#include "tessom/train/smoothing.h"

namespace tessom {
namespace {

// Lattices fall into their ranks long before their maps have settled.
constexpr std::size_t epochs_to_rank = 12;

// Σθ over the lattice, averaged over the winners.
class KernelWeight {
 public:
  KernelWeight(const Lattice& lattice, Kernel kernel)
      : smoothing_(lattice, 1), kernel_(kernel), units_(lattice.units()) {}

  double at(double sigma) {
    constexpr double depth = 20;
    Matrix<double> ones(units_, 1, 1.0);
    smoothing_.apply({kernel_, sigma, depth}, ones);
    return std::accumulate(ones.values().begin(), ones.values().end(), 0.0) /
           static_cast<double>(units_);
  }

  // The σ of three digits that comes nearest to `weight`, or `guess` if that is as near. A bubble's
  // weight rises in steps, so it may be some way off.
  double sigma_for(double weight, double guess) {
    double low = 0.01;
    auto high = static_cast<double>(units_);
    for (;;) {
      const double middle = to_three_digits(std::sqrt(low * high));
      if (middle <= low || middle >= high) break;
      (at(middle) < weight ? low : high) = middle;
    }
    const std::array choices = {guess, high, low};
    return *std::ranges::min_element(choices, {}, [&](double sigma) {
      return std::max(std::abs(std::log(at(sigma) / weight)), 1e-6);
    });
  }

 private:
  Smoothing smoothing_;
  Kernel kernel_;
  std::size_t units_;
};

Schedule matched(Schedule sigma, Kernel kernel, const Lattice& from, const Lattice& to) {
  KernelWeight before(from, kernel);
  KernelWeight after(to, kernel);
  const auto match = [&](double& value) { value = after.sigma_for(before.at(value), value); };
  match(sigma.start);
  match(sigma.end);
  if (sigma.residual) match(*sigma.residual);
  return sigma;
}

bool differ_only_in_size(const Lattice& a, const Lattice& b) {
  return a.shape().kind == b.shape().kind && a.shape().wrap == b.shape().wrap &&
         (a.shape().kind != LatticeKind::graph || a.links() == b.links());
}

// Of the lattices of the first one's kind, the nearest in size.
const Lattice& first_kind_near(const std::vector<const Lattice*>& lattices, std::size_t units) {
  return **std::ranges::min_element(lattices, {}, [&](const Lattice* each) {
    return std::pair(!differ_only_in_size(*each, *lattices[0]),
                     std::max(each->units(), units) - std::min(each->units(), units));
  });
}

bool has_no_schedule(const Candidate& candidate) {
  const Training& training = candidate.options.training;
  return training.rule.value_or(Rule::batch) == Rule::batch && !training.sigma &&
         !training.epochs && !training.steps && training.refine != true && training.quick != true &&
         !candidate.tuning;
}

// The schedule that a fit would take on as many hexagons. It refines only if that was asked for, or
// if a tuning starts from it, since the tuned schedule will take the place of a fit's own.
void match_default(Candidate& candidate, const Lattice& lattice, const Geometry& geometry,
                   std::size_t rows) {
  Training& training = candidate.options.training;
  if (!candidate.tuning && training.refine != true && training.quick != true) {
    training.refine = false;
  }
  const Lattice hexagons = grid(shape_with(LatticeKind::hexagonal, Wrap::none, lattice.units()));
  const Training usual = geometry.with_defaults(training, hexagons, rows, 1);
  training.sigma = matched(usual.sigma.value(), training.kernel, hexagons, lattice);
  training.decay = usual.decay;
  training.refine = usual.refine;
  training.quick = usual.quick;
}

}  // namespace

double to_three_digits(double value) {
  return parse_number(fmt::format("{:.3g}", value)).value();
}

std::optional<std::vector<Candidate>> at_equal_smoothing(std::vector<Candidate> candidates,
                                                         const Geometry& geometry,
                                                         std::size_t rows) {
  std::vector<const Lattice*> lattices;
  for (const Candidate& candidate : candidates) {
    if (const auto* own = std::get_if<Lattice>(&candidate.options.lattice)) lattices.push_back(own);
  }
  const auto is_like_first = [&](auto* each) { return differ_only_in_size(*each, *lattices[0]); };
  if (std::ranges::all_of(lattices, is_like_first)) return std::nullopt;

  // All or none, so that no candidate loses for want of epochs. Regions take the online rule.
  const bool is_short = geometry.has_means() && std::ranges::all_of(candidates, has_no_schedule);
  for (Candidate& candidate : candidates) {
    const auto* const lattice = std::get_if<Lattice>(&candidate.options.lattice);
    Training& training = candidate.options.training;
    if (lattice == nullptr || training.rule == Rule::growing) continue;
    if (training.sigma) {
      const Lattice& first = first_kind_near(lattices, lattice->units());
      training.sigma = matched(*training.sigma, training.kernel, first, *lattice);
    } else {
      match_default(candidate, *lattice, geometry, rows);
    }
    if (is_short) training.epochs = epochs_to_rank;
    change_setting(candidate, "sigma", schedule_text(*training.sigma));
  }
  return candidates;
}

}  // namespace tessom
