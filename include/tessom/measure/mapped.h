// Rows on a map, arranged as the measures need them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "tessom/geometry/straight_distances.h"
#include "tessom/model/placement.h"

namespace tessom {

// It borrows all three. The placement must have runners-up. Rows that `distances` knows beyond
// those of the placement can only be bystanders.
struct Mapped {
  const Map& map;
  const Placement& placement;
  const StraightDistances& distances;
  std::size_t threads = 0;
};

std::vector<std::size_t> rows_that_count(const Mapped& mapped);

// For each unit, the rows that it wins and that count.
std::vector<std::vector<std::size_t>> rows_by_winner(const Mapped& mapped);

// The weighted mean of a value of each row. `sum_of` gives the weighted sum for one winner's rows.
double mean_by_winner(const Mapped& mapped,
                      const std::function<double(Unit, std::span<const std::size_t>)>& sum_of);

// D from `unit` to every unit, rounded so that distances that should be equal are.
std::vector<double> lattice_distances(const Lattice& lattice, std::size_t unit);

// All of `items` if there are no more than `most`, and otherwise a seeded sample, in rising order.
std::vector<std::size_t> sample_of(std::vector<std::size_t> items, std::size_t most,
                                   std::uint64_t seed);

// The rows on which a measure of pairs is taken.
struct RowSample {
  std::vector<std::size_t> rows;
  std::vector<Unit> winners;
  std::vector<double> weights;
  std::size_t population = 0;  // How many rows it was drawn from.

  std::size_t size() const { return winners.size(); }
};

RowSample sample_rows(const Mapped& mapped, std::size_t most, std::uint64_t seed);

// Adds rows of no weight, which trustworthiness and continuity take as neighbours only.
RowSample with_bystanders(const RowSample& sample, const RowSample& others);

// A measure that is made from a weighted mean over a sample's rows.
struct PairMeasure {
  // From a row's distances to all the sample's rows. It is empty where the measure needs none.
  std::function<double(std::size_t row, std::span<const double> distances)> of_row;
  std::function<double(double mean)> of_mean;
};

// The measures share each row's distances. Rows of no weight are passed over.
std::vector<double> values_of(const Mapped& mapped, const RowSample& sample,
                              const std::vector<PairMeasure>& measures);

}  // namespace tessom
