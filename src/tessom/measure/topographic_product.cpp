// The topographic product (Bauer and Pawelzik 1992). Each unit orders the others by D and by their
// prototypes' distance, and the two orders are compared in both spaces. It is below 0 where the
// lattice has too few dimensions, and above where it has too many.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/parallel.h"
#include "tessom/measure/quality.h"

namespace tessom {
namespace {

// The mean over k of ln P3(unit, k), or NaN if no other unit is apart from it in both spaces.
double product_at_unit(std::span<const double> on_map, std::span<const double> in_data) {
  // A tie in one space is settled by the other, so that the units' numbers play no part.
  std::vector<std::array<double, 2>> by_map;
  std::vector<std::array<double, 2>> by_data;
  for (std::size_t i = 0; i < on_map.size(); ++i) {
    if (on_map[i] == 0 || std::isinf(on_map[i]) || in_data[i] == 0) continue;
    by_map.push_back({on_map[i], in_data[i]});
    by_data.push_back({in_data[i], on_map[i]});
  }
  std::ranges::sort(by_map);
  std::ranges::sort(by_data);
  double logs = 0;
  double sum = 0;
  for (std::size_t k = 0; k < by_map.size(); ++k) {
    logs += std::log(by_map[k][1] / by_data[k][0] * by_map[k][0] / by_data[k][1]);
    sum += logs / static_cast<double>(2 * (k + 1));
  }
  return by_map.empty() ? missing_value : sum / static_cast<double>(by_map.size());
}

}  // namespace

double topographic_product(const Mapped& mapped, std::size_t most, std::uint64_t seed) {
  const Map& map = mapped.map;
  std::vector<std::size_t> units(map.lattice.units());
  std::iota(units.begin(), units.end(), 0);
  units = sample_of(std::move(units), most, seed);
  const DistancesFrom from = mapped.distances.among_units();
  std::vector<double> products(units.size());
  parallel_for(units.size(), 16, mapped.threads, [&](std::size_t first, std::size_t last) {
    const Matrix<double> in_data = from(std::span(units).first(last).subspan(first));
    for (std::size_t i = first; i < last; ++i) {
      products[i] =
          product_at_unit(lattice_distances(map.lattice, units[i]), in_data.row(i - first));
    }
  });
  std::erase_if(products, [](double product) { return std::isnan(product); });
  if (products.empty()) return missing_value;
  return std::accumulate(products.begin(), products.end(), 0.0) /
         static_cast<double>(products.size());
}

}  // namespace tessom
