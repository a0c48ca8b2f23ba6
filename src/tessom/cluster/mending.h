// Changes to a hierarchy's clusters that no single merge could make.
#pragma once

#include <vector>

#include "tessom/cluster/hierarchy.h"

namespace tessom {

// Among many rows, the tests also find the small offshoots of a group. So a rare group is kept only
// if it lies well apart from the nearest common one.
void absorb_offshoots(const Draw& draw, const std::vector<double>& sizes,
                      std::vector<Cluster>& of_node);

// Each cluster under the least size joins the nearest other, the smallest first.
void absorb_small(const UnitGraph& graph, Hierarchy::Limits& limits);

// An early merge can put a node on the wrong side of a border. So each goes to the cluster that it
// has most links with (label propagation), unless that would leave its own too small.
void tidy_borders(const UnitGraph& graph, const Hierarchy::Limits& limits,
                  std::vector<Cluster>& of_node);

}  // namespace tessom
