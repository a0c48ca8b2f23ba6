// The Euclidean space in which a map's rows are clustered. A gap takes the winner's value, the
// cosine metric keeps only directions, and longitude and latitude become a place on a sphere.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/cluster/separation.h"
#include "tessom/model/placement.h"

namespace tessom {

class ClusterSpace {
 public:
  // Borrows the map. Some row must have a unit and some weight.
  ClusterSpace(const Map& map, const Prepared& rows, const Placement& placement);

  std::size_t dimensions() const { return factors_.size(); }
  void locate(std::span<const float> row, Unit winner, std::span<double> point) const;

  // Between the rows of two sets of units, judged from a sample. `side_of` gives each unit 0, 1 or
  // any other number for neither.
  template <class SideOf>
  Separation separation(const SideOf& side_of) const {
    std::vector<std::size_t> one;
    std::vector<std::size_t> other;
    for (std::size_t i = 0; i < winners_.size(); ++i) {
      const int side = side_of(winners_[i]);
      if (side == 0 || side == 1) (side == 0 ? one : other).push_back(i);
    }
    return separation_of(sample_, weights_, one, other);
  }

 private:
  void discount_lone_columns();
  void blur_steps();
  void stress_gaps();
  void stretch(std::size_t column, double factor);

  const Map* map_;
  std::vector<double> factors_;
  Matrix<double> sample_;
  std::vector<double> weights_;
  std::vector<Unit> winners_;
};

}  // namespace tessom
