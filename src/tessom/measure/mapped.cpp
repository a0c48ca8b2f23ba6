#include "tessom/measure/mapped.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/parallel.h"
#include "tessom/core/random.h"

namespace tessom {

std::vector<std::size_t> rows_that_count(const Mapped& mapped) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < mapped.placement.winners.size(); ++row) {
    if (mapped.placement.counts(row)) rows.push_back(row);
  }
  return rows;
}

std::vector<std::vector<std::size_t>> rows_by_winner(const Mapped& mapped) {
  std::vector<std::vector<std::size_t>> rows(mapped.map.lattice.units());
  for (std::size_t row = 0; row < mapped.placement.winners.size(); ++row) {
    if (mapped.placement.counts(row)) rows[mapped.placement.winners[row]].push_back(row);
  }
  return rows;
}

double mean_by_winner(const Mapped& mapped,
                      const std::function<double(Unit, std::span<const std::size_t>)>& sum_of) {
  const std::vector<std::vector<std::size_t>> rows = rows_by_winner(mapped);
  std::vector<double> sums(rows.size());
  parallel_for(rows.size(), 8, mapped.threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t unit = first; unit < last; ++unit) {
      if (!rows[unit].empty()) sums[unit] = sum_of(static_cast<Unit>(unit), rows[unit]);
    }
  });
  double total = 0;
  for (const std::vector<std::size_t>& won : rows) {
    for (const std::size_t row : won) total += mapped.placement.weight(row);
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0) / total;
}

std::vector<double> lattice_distances(const Lattice& lattice, std::size_t unit) {
  std::vector<double> distances(lattice.units());
  lattice.squared_distances(unit, {0, distances.size()}, distances);
  for (double& square : distances) square = static_cast<float>(std::sqrt(square));
  return distances;
}

std::vector<std::size_t> sample_of(std::vector<std::size_t> items, std::size_t most,
                                   std::uint64_t seed) {
  if (items.size() <= most) return items;
  Random(seed).shuffle(items);
  items.resize(most);
  std::ranges::sort(items);
  return items;
}

RowSample sample_rows(const Mapped& mapped, std::size_t most, std::uint64_t seed) {
  std::vector<std::size_t> rows = rows_that_count(mapped);
  const std::size_t population = rows.size();
  rows = sample_of(std::move(rows), most, seed);
  RowSample sample = {rows, {}, {}, population};
  for (const std::size_t row : rows) {
    sample.winners.push_back(mapped.placement.winners[row]);
    sample.weights.push_back(mapped.placement.weight(row));
  }
  return sample;
}

RowSample with_bystanders(const RowSample& sample, const RowSample& others) {
  RowSample all = sample;
  all.rows.insert(all.rows.end(), others.rows.begin(), others.rows.end());
  all.winners.insert(all.winners.end(), others.winners.begin(), others.winners.end());
  all.weights.resize(all.size(), 0);
  return all;
}

std::vector<double> values_of(const Mapped& mapped, const RowSample& sample,
                              const std::vector<PairMeasure>& measures) {
  if (measures.empty()) return {};
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < sample.size(); ++row) {
    if (sample.weights[row] > 0) rows.push_back(row);
  }
  const DistancesFrom from = mapped.distances.among_rows(sample.rows);
  Matrix<double> terms(measures.size(), rows.size());
  parallel_for(rows.size(), 32, mapped.threads, [&](std::size_t first, std::size_t last) {
    const Matrix<double> distances = from(std::span(rows).first(last).subspan(first));
    for (std::size_t i = first; i < last; ++i) {
      for (std::size_t m = 0; m < measures.size(); ++m) {
        if (!measures[m].of_row) continue;
        terms(m, i) =
            sample.weights[rows[i]] * measures[m].of_row(rows[i], distances.row(i - first));
      }
    }
  });
  const double weight = std::accumulate(sample.weights.begin(), sample.weights.end(), 0.0);
  std::vector<double> values(measures.size());
  for (std::size_t m = 0; m < measures.size(); ++m) {
    values[m] = measures[m].of_mean(std::accumulate(terms.row(m).begin(), terms.row(m).end(), 0.0) /
                                    weight);
  }
  return values;
}

}  // namespace tessom
