// Distances and winners where each layer of a row has its own metric.
#pragma once

#include <span>
#include <vector>

#include "tessom/search/block_search.h"
#include "tessom/search/placement.h"
#include "tessom/search/rival_race.h"

namespace tessom {

// The columns from `first` on of these rows.
Matrix<float> columns_of(const Samples& samples, std::span<const std::size_t> rows,
                         std::size_t first, std::size_t columns);

// A DistanceTable for each layer.
class LayerTable {
 public:
  LayerTable(const Prototypes& prototypes, RowMetric metric);

  // A row for each of the samples.
  Matrix<double> from(const Samples& samples, std::size_t threads) const;
  // `runners_up` may be empty.
  void search(const Samples& samples, const RowList& rows, std::span<Unit> winners,
              std::span<Unit> runners_up) const;

 private:
  Matrix<double> squares(const Samples& samples, std::span<const std::size_t> rows) const;

  RowMetric metric_;
  std::size_t units_;
  std::vector<DistanceTable> tables_;
};

std::vector<double> distances_to(const Samples& samples, const Prototypes& prototypes,
                                 UnitLists units, const RowMetric& metric);

void measure_races(const RowMetric& metric, const Samples& samples, const Prototypes& prototypes,
                   std::span<const Unit> fields, std::span<RivalRace> races);

}  // namespace tessom
