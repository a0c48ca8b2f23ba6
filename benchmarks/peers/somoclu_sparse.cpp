// Somoclu's sparse kernel, which its Python package does not expose, for sparse_rows.py.
#include <vector>

#include "somoclu.h"

// Row i starts at nodes[starts[i]], and ends with the index -1. The codebook holds the start.
extern "C" void train_sparse(svm_node* nodes, const long* starts, unsigned rows, unsigned columns,
                             unsigned side, unsigned epochs, float first_radius, float last_radius,
                             float sigma_per_radius, float* codebook) {
  std::vector<svm_node*> firsts(rows);
  for (unsigned row = 0; row < rows; ++row) firsts[row] = nodes + starts[row];
  std::vector<int> winners(2 * rows);
  const EuclideanDistance distance(columns);
  const som map = {side,        side,     columns, rows,     "planar",
                   "hexagonal", distance, nullptr, codebook, winners.data()};
  train(0, nullptr, firsts.data(), map, rows, epochs, first_radius, last_radius, "linear", 1, 1,
        "linear", SPARSE_CPU, true, true, sigma_per_radius, 0);
}
