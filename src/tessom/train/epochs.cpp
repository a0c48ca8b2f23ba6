#include "tessom/train/epochs.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "tessom/core/parallel.h"
#include "tessom/core/random.h"

namespace tessom {
namespace {

// A mean is a ratio, so a unit far from every winner is placed by weights however small. They are
// kept for as long as a double holds their digits.
constexpr double batch_kernel_depth = 690;
constexpr double least_weight = 1e-280;

// A denormal float would slow the search on some CPUs.
float normal_float(double value) {
  return std::abs(value) < 1e-30 ? 0 : static_cast<float>(value);
}

void for_each_unit(const Prototypes& prototypes, std::size_t threads, const auto& visit) {
  const std::size_t grain = grain_for(16 * prototypes.columns());
  parallel_for(prototypes.rows(), grain, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t unit = first; unit < last; ++unit) visit(unit);
  });
}

// The noise of a mean depends on the rows in its neighbourhood, so a wide one needs few in all.
std::size_t rows_to_draw(const Lattice& lattice, const Neighbourhood& neighbourhood,
                         std::size_t columns) {
  // Means of very few columns are less noisy, and very long rows are costly.
  const auto length = static_cast<double>(columns);
  const double rows_in_neighbourhood =
      std::clamp(std::min(12 * length, 30'000 / length), 40.0, 80.0);
  constexpr double fewest = 4096;
  std::vector<double> weights;
  neighbourhood.weigh_around(lattice, lattice.units() / 2, weights);
  const double neighbourhoods =
      static_cast<double>(lattice.units()) / std::reduce(weights.begin(), weights.end());
  return static_cast<std::size_t>(std::max(fewest, rows_in_neighbourhood * neighbourhoods));
}

}  // namespace

Epochs::Epochs(Dataset& rows, const Lattice& lattice, const Training& training,
               Prototypes& prototypes)
    : rows_(rows),
      lattice_(lattice),
      training_(training),
      prototypes_(prototypes),
      smoothing_(lattice, training.threads),
      tally_(lattice.units(), prototypes.columns(), rows.counts().has_missing),
      counting_{training.row_metric()} {}

void Epochs::count(std::size_t epoch, const Neighbourhood& neighbourhood) {
  counting_.draw.reset();
  if (training_.quick.value()) {
    // A pass over all the rows costs less for each, since it starts from their last winners.
    const std::size_t wanted = rows_to_draw(lattice_, neighbourhood, prototypes_.columns());
    if (2 * static_cast<double>(wanted) < rows_.counts().rows) {
      counting_.draw = rows_.draw(wanted, scrambled(training_.seed) + epoch);
    }
  }
  rows_.tally(prototypes_, counting_, tally_);
}

void Epochs::move_to_means(std::size_t epoch, double sigma, int twicing_rounds) {
  const Neighbourhood neighbourhood(training_.kernel, sigma, batch_kernel_depth);
  count(epoch, neighbourhood);
  const std::optional<Tally> counted = twicing_rounds > 0 ? std::optional(tally_) : std::nullopt;
  smoothing_.apply(neighbourhood, tally_.totals());
  for_each_unit(prototypes_, training_.threads, [&](std::size_t unit) {
    for (std::size_t k = 0; k < prototypes_.columns(); ++k) {
      const double weight = tally_.weight(unit, k);
      if (weight >= least_weight) prototypes_(unit, k) = normal_float(tally_.sum(unit, k) / weight);
    }
  });
  for (int round = 0; counted && round < twicing_rounds; ++round) {
    for_each_unit(prototypes_, training_.threads, [&](std::size_t unit) {
      const std::span<double> residuals = tally_.totals().row(unit);
      std::ranges::copy(counted->totals().row(unit), residuals.begin());
      for (std::size_t k = 0; k < prototypes_.columns(); ++k) {
        residuals[k] -= counted->weight(unit, k) * prototypes_(unit, k);
      }
    });
    smoothing_.apply(neighbourhood, tally_.totals());
    add_means(1);
  }
}

double Epochs::follow_pulls(std::size_t epoch, double sigma, double rate) {
  // Under some other kernels, a smoothed gradient could lead uphill.
  const Neighbourhood gaussian(Kernel::gaussian, sigma, batch_kernel_depth);
  if (!counting_.neighbours) counting_.neighbours = neighbours_of(lattice_);
  count(epoch, gaussian);
  smoothing_.apply(gaussian, tally_.totals());
  std::vector<double> moves = add_means(rate);
  for_each_unit(prototypes_, training_.threads, [&](std::size_t unit) {
    if (moves[unit] == 0) return;
    const std::span<const Unit> near = lattice_.neighbours(unit);
    const double link = distance(Metric::euclidean, prototypes_.row(unit),
                                 prototypes_.row(near.empty() ? unit : near[0]));
    moves[unit] /= std::max(moves[unit], link * link);
  });
  return std::sqrt(std::reduce(moves.begin(), moves.end()) / static_cast<double>(moves.size()));
}

void Epochs::part_classes(std::size_t epoch, double rate) {
  counting_.by_class = true;
  count(epoch, {training_.kernel, training_.sigma.value().end, batch_kernel_depth});
  add_means(rate);
}

// A prototype is then no mean of rows, so it is kept within their bounding box: no count becomes
// negative. Returns the square of each unit's move.
std::vector<double> Epochs::add_means(double rate) {
  if (!box_) box_ = rows_.bounding_box();
  const Matrix<float>& box = *box_;
  std::vector<double> moves(prototypes_.rows());
  for_each_unit(prototypes_, training_.threads, [&](std::size_t unit) {
    double squares = 0;
    double weight = 0;
    double step = 0;
    for (std::size_t k = 0; k < prototypes_.columns(); ++k) {
      // Unless values are missing, one division serves every column.
      if (k == 0 || tally_.has_missing()) {
        weight = tally_.weight(unit, k);
        step = rate / std::max(weight, least_weight);
      }
      if (weight < least_weight) continue;
      float& value = prototypes_(unit, k);
      const double moved = std::min<double>(
          std::max<double>(value + step * tally_.sum(unit, k), box(0, k)), box(1, k));
      squares += (moved - value) * (moved - value);
      value = normal_float(moved);
    }
    moves[unit] = squares;
  });
  return moves;
}

}  // namespace tessom
