#include "tessom/theory/quantizer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "tessom/core/tally.h"
#include "tessom/lattice/grid.h"
#include "tessom/search/nearest.h"
#include "tessom/theory/estimate.h"
#include "tessom/theory/mean_ode.h"
#include "tessom/theory/simulation.h"
#include "tessom/train/train.h"

namespace tessom::theory {
namespace {

// Weighted rows that stand for the density.
struct Cloud {
  Matrix<float> rows;
  std::vector<double> weights;  // They sum to 1.

  Samples samples() const { return Samples(rows, weights); }
};

// The rows are spread as the best points are, like f^(d/(d + 2)), so that a cell far out in a tail
// gets as many as any other.
Cloud cloud_of(const QuantizerSearch& search, std::size_t count, Random& random) {
  const auto dimensions = static_cast<double>(search.dimensions);
  const double power = dimensions / (dimensions + 2);
  const Matrix<double> shares = even_shares(count, search.dimensions, random);
  Cloud cloud = {{count, search.dimensions}, std::vector<double>(count)};
  for (std::size_t row = 0; row < count; ++row) {
    double density = 1;
    for (std::size_t k = 0; k < search.dimensions; ++k) {
      const double x = quantile(search.density, shares(row, k), power);
      cloud.rows(row, k) = static_cast<float>(x);
      density *= density_at(search.density, x);
    }
    cloud.weights[row] = std::pow(density, 1 - power);
  }
  const double total = std::accumulate(cloud.weights.begin(), cloud.weights.end(), 0.0);
  for (double& weight : cloud.weights) weight /= total;
  return cloud;
}

Cloud cloud_for(const QuantizerSearch& search, std::size_t rows_per_cell, Random& random) {
  // Small quantizers get more rows for each cell, and the largest fewer.
  const std::size_t cells = std::clamp<std::size_t>(std::bit_ceil(search.units), 64, 512);
  return cloud_of(search, rows_per_cell * cells, random);
}

// Lloyd's algorithm is the batch rule with no neighbours.
Prototypes settle(const Cloud& cloud, const Prototypes& start, std::size_t epochs,
                  std::size_t threads, const Progress& progress) {
  return train(cloud.samples(), chain(start.rows()),
               {.epochs = epochs, .sigma = Schedule{0}, .threads = threads}, start, progress);
}

// The means of these points' cells, with the cells' probabilities.
Quantizer means_of_cells(const Cloud& cloud, const Prototypes& points, std::size_t threads) {
  const Samples samples = cloud.samples();
  const std::vector<Unit> winners = nearest(samples, points, {.threads = threads});
  Tally tally(points.rows(), points.columns(), false);
  tally.count(samples, winners, threads);
  Quantizer found = {{points.rows(), points.columns()}, {}};
  for (std::size_t unit = 0; unit < points.rows(); ++unit) {
    const double mass = tally.weight(unit, 0);
    found.probabilities.push_back(mass);
    for (std::size_t k = 0; k < points.columns(); ++k) {
      found.points(unit, k) = mass > 0 ? tally.sum(unit, k) / mass : points(unit, k);
    }
  }
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    for (std::size_t k = 0; k < points.columns(); ++k) {
      const double apart = cloud.rows(row, k) - found.points(winners[row], k);
      found.distortion += cloud.weights[row] * apart * apart;
    }
  }
  return found;
}

Quantizer in_rising_order(const Quantizer& found) {
  std::vector<std::size_t> order(found.points.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(found.points.row(a), found.points.row(b));
  });
  Quantizer sorted = found;
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::ranges::copy(found.points.row(order[i]), sorted.points.row(i).begin());
    sorted.probabilities[i] = found.probabilities[order[i]];
  }
  return sorted;
}

Quantizer quantize_line(const QuantizerSearch& search) {
  const std::vector<double> points = equilibrium({search.units, 0, search.density});
  Quantizer found = {{search.units, 1},
                     cell_probabilities(search.density, points),
                     distortion_on_line(search.density, points)};
  std::ranges::copy(points, found.points.values().begin());
  return found;
}

// The online rule's noise, as it fades, carries the points past the poorer local optima.
Prototypes best_of_starts(const QuantizerSearch& search, const Cloud& cloud, const Effort& effort) {
  const std::size_t starts =
      search.starts > 0 ? search.starts : std::clamp<std::size_t>(256 / search.units, 1, 16);
  const Simulation annealing = {.source = source_of(search.density),
                                .neighbours = 0,
                                .rate = {0.2, 0.005},
                                .steps = 5000 * search.units};
  const Lattice lattice = chain(search.units);
  const std::size_t threads = starts > 1 ? 1 : effort.threads;
  std::vector<Prototypes> ends(starts);
  std::vector<double> distortions(starts);
  for_each_run(starts, effort, [&](Run& run) {
    const Prototypes start = cloud_of(search, search.units, run.random).rows;
    ends[run.index] = settle(cloud, simulate(annealing, lattice, start, run), 30, threads, {});
    distortions[run.index] = means_of_cells(cloud, ends[run.index], threads).distortion;
  });
  return ends[std::ranges::min_element(distortions) - distortions.begin()];
}

}  // namespace

Quantizer quantize(const QuantizerSearch& search, const Effort& effort) {
  if (search.dimensions == 1) return quantize_line(search);
  Random random(effort.seed);
  Prototypes points = best_of_starts(search, cloud_for(search, 256, random), effort.part(0, 2));
  points = settle(cloud_for(search, 1024, random), points, 60, effort.threads,
                  effort.part(1, 2).progress);
  // On rows that the points were fitted to, the distortion would come out too low.
  return in_rising_order(means_of_cells(cloud_for(search, 4096, random), points, effort.threads));
}

std::vector<Quantizer> quantize_by_halves(const QuantizerSearch& search, const Effort& effort) {
  const std::size_t count = std::bit_width(search.units);
  std::vector<Quantizer> quantizers;
  for (std::size_t i = 0; i < count; ++i) {
    QuantizerSearch smaller = search;
    smaller.units >>= count - 1 - i;
    quantizers.push_back(quantize(smaller, effort.part(i, count)));
  }
  return quantizers;
}

double power_of_size(const std::vector<Quantizer>& quantizers, const std::vector<double>& values) {
  const std::size_t count = std::min<std::size_t>(quantizers.size(), 4);
  std::vector<double> sizes;
  sizes.reserve(quantizers.size());
  for (const Quantizer& each : quantizers) sizes.push_back(static_cast<double>(each.points.rows()));
  return power_between(std::span(sizes).last(count), std::span(values).last(count));
}

}  // namespace tessom::theory
