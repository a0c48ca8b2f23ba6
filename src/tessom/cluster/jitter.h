// Noise that makes a discrete column continuous, so that its steps are not taken for groups.
// Missing values stay missing.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tessom/core/random.h"
#include "tessom/core/sorting.h"

namespace tessom {

// What a column needs is worked out once, for any number of draws.
class Jitter {
 public:
  // The rows that share a value are spread evenly towards the values beside it. The rarer value
  // fills more of each space, since one far value must not scatter all the other rows.
  //
  // A one-hot column gets normal noise. Otherwise every combination of answers would be a group.
  Jitter(std::span<const float> column, bool is_category);

  void add_to(std::span<float> column, Random& random) const;

 private:
  struct Tie {
    std::size_t first;  // Its places in `sorted_`.
    std::size_t last;
    double below;
    double above;
  };

  SortedValues sorted_;
  std::vector<Tie> ties_;
  std::optional<double> deviation_;  // Of a category's noise.
};

}  // namespace tessom
