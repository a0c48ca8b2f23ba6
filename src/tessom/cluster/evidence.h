// Whether two sets of rows are two groups, or two parts of one. The null hypothesis is a single
// group whose density has no dip. benchmarks/clusters.py measures how often it is wrongly rejected.
#pragma once

#include "tessom/cluster/separation.h"
#include "tessom/cluster/unit_graph.h"

namespace tessom {

// What is assumed of the two halves of a group that was too small to test.
inline constexpr double usual_separation = 3.24;

// The score that a valley must exceed. It is high, since the deepest of many windows is taken.
inline constexpr double deep_valley = 4.87;

// Both are scaled so that 1 is enough.
struct Evidence {
  double of_valley = 0;    // The rows are sparse at the border.
  double of_distance = 0;  // The sides lie too far apart for two parts of one group.

  double strength() const { return of_valley > of_distance ? of_valley : of_distance; }
  bool is_enough() const { return strength() > 1; }
};

// `inner` is the separation of the sides' own parts, and `gain` is what a merge would add to the
// clusters' sum of squares, as a share of it.
Evidence evidence_of(const Separation& found, const Contact& contact, double inner, double gain);

// The `inner` of two sides that are merged.
double inner_separation(const Separation& found, double inner);

}  // namespace tessom
