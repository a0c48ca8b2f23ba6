// The nearest one or two prototypes for many rows: the one call between the algorithms and the
// hardware. The lowest index wins a tie. A row with nothing known gets `no_unit`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/samples.h"
#include "tessom/core/unit.h"
#include "tessom/search/metric.h"

namespace tessom {

// Pruning changes no answer. Tests and benchmarks turn it off to compare.
enum class Pruning : std::uint8_t { automatic, never };

struct Search {
  RowMetric metric = {};
  std::size_t threads = 0;  // 0: all usable cores.
  Pruning pruning = Pruning::automatic;
};

std::vector<Unit> nearest(const Samples& samples, const Prototypes& prototypes,
                          const Search& search = {});

struct NearestTwo {
  std::vector<Unit> winners;
  std::vector<Unit> runners_up;
};

NearestTwo nearest_two(const Samples& samples, const Prototypes& prototypes,
                       const Search& search = {});

// Each row's distance to its winner, or NaN where it has none.
std::vector<double> distances_to(const Samples& samples, const Prototypes& prototypes,
                                 std::span<const Unit> winners, const Search& search = {});

// Prototypes laid out for measuring the distance from rows to every one of them.
class DistanceTable {
 public:
  DistanceTable(const Prototypes& prototypes, Metric metric);

  // A row for each of the samples.
  Matrix<double> from(const Samples& samples, std::size_t threads) const;

 private:
  Metric metric_;
  std::size_t units_;
  Matrix<double> strips_;
};

}  // namespace tessom
