// Short stand-ins for long rows. A sketch holds a point's place along a few axes that follow the
// data, and the length of what they leave out. Two sketches are never further apart than their
// points, and they are almost as far apart where the axes hold most of the variance.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/samples.h"

namespace tessom {

// The numbers in a sketch, which with a search's lists stay under a quarter of the row. It is 0 for
// rows that are too short to gain.
std::size_t sketch_width(std::size_t columns);

class Sketcher {
 public:
  // Takes the axes from a fixed sample of the rows.
  Sketcher(const Samples& samples, std::size_t threads);

  // `points` holds row after row, and so does `sketches`. A row with a missing value gets a useless
  // one.
  void sketch(std::span<const float> points, std::span<float> sketches, std::size_t threads) const;

  // After rounding, |sketch(x) - sketch(w)|² ≤ |x - w|² + rounding·(|x - w|² + |sketch(x)|²).
  float rounding() const;

 private:
  std::vector<float> origin_;
  Matrix<float> axes_;  // One in each column but the last, which is 0.
};

}  // namespace tessom
