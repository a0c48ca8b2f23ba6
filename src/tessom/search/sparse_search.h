// Distances from sparse rows to prototypes. |x - w|² is |x|² - 2x·w + |w|², so once each |w|² is
// known, only a row's nonzeros take any time. The same goes for the cosine.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "tessom/core/sparse_rows.h"
#include "tessom/search/placement.h"
#include "tessom/search/rival_race.h"

namespace tessom {

struct PrototypeStrip;

// Throws unless the metric is Euclidean or the cosine.
void require_sparse_metric(Metric metric);

class SparseSearch {
 public:
  // Borrows the prototypes.
  SparseSearch(const Prototypes& prototypes, const Search& search);

  // Without weights.
  Placement place(const SparseRows& rows, bool with_runners_up) const;
  // From every row to every prototype.
  Matrix<double> distances(const SparseRows& rows) const;
  // From the rows that start at `first` to each unit of their lists, end to end.
  std::vector<double> distances(const SparseRows& rows, std::size_t first, UnitLists units) const;
  double distance(const SparseRow& row, Unit unit) const;
  // As measure_races(), for the rows from `first` on.
  void measure_races(const SparseRows& rows, std::size_t first, std::span<const Unit> fields,
                     std::span<RivalRace> races) const;

 private:
  void for_each_strip(const std::function<void(const PrototypeStrip&)>& visit) const;
  double distance_at(double score, double row_square) const;
  std::vector<double> between(std::span<const std::array<Unit, 2>> pairs) const;

  const Prototypes* prototypes_;
  std::size_t threads_;
  bool is_angle_;
  // A row's score for a unit is offset + factor·(x·w), which rises with their distance.
  std::vector<double> offsets_;
  std::vector<double> factors_;
};

}  // namespace tessom
