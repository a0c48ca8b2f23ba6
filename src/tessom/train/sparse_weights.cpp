#include "tessom/train/sparse_weights.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/parallel.h"
#include "tessom/train/row_stream.h"

namespace tessom {
namespace {

constexpr std::size_t sampled_rows_per_unit = 16;

// Of the median radius. So a pile of equal rows keeps some weight, and a stray row cannot drag the
// map away.
constexpr double least_radius = 0.25;
constexpr double greatest_radius = 16;

// The straight distance to the farthest of the `count` nearest. `heap` is scratch.
double radius_holding(std::size_t count, const geo::Vec& at, std::span<const geo::Vec> sample,
                      std::vector<double>& heap) {
  heap.assign(count, HUGE_VAL);
  double farthest = HUGE_VAL;
  for (const geo::Vec& other : sample) {
    const double square = geo::square(other - at);
    if (square >= farthest) continue;
    std::ranges::pop_heap(heap);
    heap.back() = square;
    std::ranges::push_heap(heap);
    farthest = heap.front();
  }
  return std::sqrt(farthest);
}

}  // namespace

std::vector<double> favouring_sparse_rows(std::span<const geo::Site> rows,
                                          const std::vector<std::size_t>& usable,
                                          std::span<const double> weights, std::size_t units,
                                          const Training& training) {
  RowStream stream(usable, weights, Order::random, training.seed);
  std::vector<std::size_t> sampled(std::min(usable.size(), sampled_rows_per_unit * units));
  std::vector<geo::Vec> sample(sampled.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    sampled[i] = stream.next();
    sample[i] = rows[sampled[i]].at;
  }
  // One more, since the row itself may be among them.
  const std::size_t count = std::min(divide_up(sample.size(), units) + 1, sample.size());
  std::vector<double> radii(rows.size());
  parallel_for(usable.size(), grain_for(8 * sample.size()), training.threads,
               [&](std::size_t first, std::size_t last) {
                 std::vector<double> heap;
                 for (std::size_t i = first; i < last; ++i) {
                   radii[usable[i]] = radius_holding(count, rows[usable[i]].at, sample, heap);
                 }
               });

  std::vector<double> typical;
  for (const std::size_t row : sampled) {
    if (radii[row] > 0) typical.push_back(radii[row]);
  }
  std::ranges::sort(typical);
  std::vector<double> favoured(rows.size());
  double heaviest = 0;
  for (const double weight : weights) heaviest = std::max(heaviest, weight);
  for (const std::size_t row : usable) {
    const double ratio = typical.empty() ? 1 : radii[row] / typical[typical.size() / 2];
    favoured[row] = (weights.empty() ? 1 : weights[row] / heaviest) *
                    std::clamp(ratio, least_radius, greatest_radius);
  }
  return favoured;
}

}  // namespace tessom
