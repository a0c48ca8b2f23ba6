// The pruned Euclidean kernel. A block of rows that lie close together, one to a vector lane,
// walks a tree of prototypes and skips each slab that is too far from all of them.
#pragma once

#include <span>

#include "tessom/core/matrix.h"
#include "tessom/core/samples.h"
#include "tessom/core/unit.h"
#include "tessom/search/block_search.h"
#include "tessom/search/prototype_tree.h"

namespace tessom {

struct TreeSearch {
  const Samples& samples;
  const Prototypes& prototypes;
  const PrototypeTree& tree;

  // If the tree holds the prototypes' sketches, these are the rows'. See sketch.h.
  std::span<const float> sketches;
  float sketch_rounding;

  std::span<Unit> winners;     // A guess on entry. A bad one only costs time.
  std::span<Unit> runners_up;  // May be empty.
};

// Guesses each row's winner: the nearest of the tree's landmarks.
void guess_winners(const TreeSearch& search, const RowList& rows);

// Searches rows without missing values, best given in the order of their guesses' places, and
// removes them from the list. It stops once it has counted more work than a dense search would do.
// Returns that work, as the number of rows that a dense search would get through with it.
double search_by_tree(const TreeSearch& search, RowList& rows);

}  // namespace tessom
