// Goes on training a map as further rows arrive. The earlier rows are gone, so each unit's mean of
// them stands in, with their weight.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/api/fit.h"

namespace tessom {

// A row and a weight for each unit.
struct Digest {
  Matrix<float> means;  // In prepared numbers.
  std::vector<double> weights;
};

Digest digest_of(const Map& map, const Table& table, std::size_t threads = 0);

// Where the rows are gone, and only their weight on each unit is known.
Digest digest_of(const Map& map, std::vector<double> hits, std::size_t threads = 0);

struct FitMore {
  Fit fit;  // Its errors and winners are those of the new rows.
  Digest digest;
};

// By the batch rule, with the map's own lattice, scaling, kernel and metric. Of `options` it takes
// the clusters, the threads, the progress and the column of weights. Throws for a map with regions
// or by a method.
FitMore fit_more(const Map& map, const Digest& earlier, const Table& table,
                 const FitOptions& options = {});

}  // namespace tessom
