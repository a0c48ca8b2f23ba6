// Fills in a cloud's missing values. Each is the local mean, plus another row's difference from its
// own (a residual hot deck). Without that, the rows would huddle around each prototype.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/cluster/row_cloud.h"
#include "tessom/core/random.h"

namespace tessom {

// A row's known values helped to choose its winner, so the mean of one unit's rows exaggerates its
// place, and values that were filled from it would part one group along the map's own borders. So
// a mean pools the units by a normal kernel, as wide as the rows lie far from their prototypes.
class LocalMeans {
 public:
  LocalMeans(const RowCloud& cloud, const Matrix<float>& prototypes, std::size_t threads);

  // For each row of the cloud, the mean of the known values around its winner. `column` is the
  // k-th of the cloud.
  std::vector<float> of(std::span<const float> column, std::size_t k) const;

 private:
  struct Pooled {
    Unit node;
    double weight;
  };

  std::vector<Unit> nodes_;   // Of each row. A node is a unit that has rows.
  Matrix<float> prototypes_;  // Of each node.
  std::vector<std::vector<Pooled>> pools_;
};

void fill_missing(std::span<float> column, std::span<const float> local_means, Random& random);

}  // namespace tessom
