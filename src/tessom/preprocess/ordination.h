// Principal coordinates from a sample of landmark rows (de Silva and Tenenbaum 2004). They give a
// map of dissimilarities its shape, its start and the cloud for its clusters. No winner and no
// error depends on them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tessom/core/json.h"
#include "tessom/core/matrix.h"

namespace tessom {

inline constexpr std::size_t most_landmarks = 500;
inline constexpr std::size_t most_coordinates = 32;

struct Ordination {
  // A power of two. Dissimilarities are divided by it before they are squared, to suit a float.
  double unit = 1;
  std::vector<std::size_t> landmarks = {};
  std::vector<float> mean_squares = {};  // From each landmark to all of them.
  Matrix<float> axes = {};               // Each is a combination of the landmarks, of length 1.
  // The map is of the dissimilarities' square roots, so its "squares" are the dissimilarities.
  bool takes_roots = false;

  // Of the point that has these squares to the training rows, in the dissimilarities' own units.
  void find_coordinates(std::span<const float> squares, std::span<float> coordinates) const;
  // Of the training rows, which must begin as 0: the combination that has these coordinates.
  void find_coefficients(std::span<const float> coordinates, std::span<float> coefficients) const;
};

// `squares` are those among the landmarks.
Ordination ordination_of(double unit, std::vector<std::size_t> landmarks, Matrix<double> squares);

Json json_of(const Ordination& ordination);
Ordination read_ordination(const Json& json, std::size_t rows);

}  // namespace tessom
