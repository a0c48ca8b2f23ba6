// The pruned kernel for short rows. A block of rows that lie close together, one to a vector lane,
// walks a tree of prototypes and skips each node that is too far from all of them.
#pragma once

#include <span>

#include "tessom/core/samples.h"
#include "tessom/core/unit.h"
#include "tessom/search/block_search.h"
#include "tessom/search/prototype_tree.h"

namespace tessom {

// Whether a tree has bounds for the metric.
bool can_walk(Metric metric);

struct TreeSearch {
  const Samples& samples;
  const PrototypeTree& tree;
  bool has_missing;            // Whether the rows that are searched may have.
  bool is_angle;               // They are scaled to length 1.
  std::span<Unit> winners;     // A guess on entry. A bad one only costs time.
  std::span<Unit> runners_up;  // May be empty.
};

// Guesses each row's winner: the nearest of the tree's landmarks.
void guess_winners(const TreeSearch& search, const RowList& rows);

// Searches rows, best given in the order of their guesses' places, and removes them from the list.
// It stops once it has counted more work than `budget` for each row, and returns that work.
double search_by_tree(const TreeSearch& search, double budget, RowList& rows);

}  // namespace tessom
