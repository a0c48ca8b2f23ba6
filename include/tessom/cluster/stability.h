// Whether a map's clusters come back when new maps are trained on resampled rows (Hennig 2007).
// Slices of a square of noise come back too, so they must also stand apart, or else thin out at
// their borders and hold more of the variance than the clusters of the same columns shuffled.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/model/placement.h"

namespace tessom {

// Further clusters are neither explained nor tested one by one.
inline constexpr std::size_t most_described_clusters = 40;

struct Stability {
  struct OfCluster {
    double recovery = 0;        // The mean Jaccard index with its best match.
    bool stands_apart = false;  // From every cluster that it borders.
    bool thins_out = false;     // Towards each of them, if only slightly.

    bool comes_back() const { return recovery >= 0.75; }
  };

  std::size_t resamples = 0;       // None for a single cluster, or if the rows cannot test them.
  std::size_t rows = 0;            // In each.
  double agreement = 0;            // The mean adjusted Rand index.
  double explained = 0;            // The share of the variance that lies between the clusters,
  double explained_by_chance = 0;  // and the same with shuffled columns.
  std::vector<OfCluster> clusters = {};

  bool beats_chance() const;
  bool is_stable(std::size_t cluster) const;
  std::size_t stable_clusters() const;
};

// The map must have clusters.
Stability stability_of(const Map& map, const PlacedRows& placed, std::size_t threads = 0);

}  // namespace tessom
