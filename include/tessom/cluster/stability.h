// Whether a map's clusters are real groups, and whether resampled rows give the same ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// A cluster is as good as its weakest border.
enum class Verdict : std::uint8_t {
  slice,        // At some border, it and its neighbour could be two parts of one group.
  overlapping,  // It is too far from each neighbour for that, though rows lie between them.
  separate,     // The rows thin out at every border.
};

struct Stability {
  std::size_t resamples = 0;  // None for a single cluster, or if the rows cannot test them.
  std::size_t rows = 0;       // That the tests used.
  double agreement = 0;       // The mean adjusted Rand index.
  std::vector<Verdict> verdicts = {};  // One for each cluster, if there are resamples.

  std::size_t groups = 0;  // That are left if slices are joined again.

  // Those that are not slices.
  std::size_t stable_clusters() const;
  bool is_continuum() const { return resamples > 0 && groups < 2; }
};

// The map must have clusters.
Stability stability_of(const Map& map, const PlacedRows& placed, std::size_t threads = 0);

}  // namespace tessom
