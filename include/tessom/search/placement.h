// Where rows fall among some prototypes.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tessom/search/nearest.h"

namespace tessom {

// A row with nothing known has `no_unit`, and NaN for a distance.
struct Placement {
  std::vector<Unit> winners;
  std::vector<Unit> runners_up;
  std::vector<double> distances;
  std::vector<double> weights;  // Empty where rows weigh alike.
  std::vector<std::string> notes;
  std::vector<double> misfits = {};  // Empty unless asked for, of a map with an outlier baseline.
  // Empty unless asked for: each row's continuous place, a number for each axis of the lattice.
  std::vector<double> places = {};

  double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
  // Whether the row has a unit and some weight, and how many have.
  bool counts(std::size_t row) const { return winners[row] != no_unit && weight(row) > 0; }
  std::size_t counted_rows() const;
  std::size_t unplaced_rows() const;
  // The weight of each unit's rows.
  std::vector<double> hits(std::size_t units) const;
};

Placement place(const Samples& samples, const Prototypes& prototypes, const Search& search,
                bool with_runners_up);

// Some units for each row.
using UnitLists = std::span<const std::span<const Unit>>;

// From each row to each unit of its list, end to end.
std::vector<double> distances_to(const Samples& samples, const Prototypes& prototypes,
                                 UnitLists units, Metric metric);

}  // namespace tessom
