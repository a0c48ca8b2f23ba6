// Where the discs of a tree's nodes go on a page.
#pragma once

#include <cstddef>
#include <vector>

#include "tessom/figure/svg.h"

namespace tessom {

// Node 0 is the root. `lengths` are those of the edges to the parents, from centre to centre. The
// discs do not overlap, and the tree lies along the first axis.
std::vector<Pixel> tree_layout(const std::vector<std::size_t>& parents,
                               const std::vector<double>& lengths,
                               const std::vector<double>& radii);

}  // namespace tessom
