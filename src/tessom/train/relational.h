// The relational batch rule (Hammer and Hasenfuss 2010). With D the squared dissimilarities among
// the training rows, a prototype is a combination α of those rows, and its square to row i is
// (Dα)ᵢ - αᵀDα/2. It is stored as α and then Dα. Both are linear in the rows, so the batch rule,
// twicing and refinement move them as they do a vector.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "tessom/dataset/dataset.h"
#include "tessom/preprocess/ordination.h"
#include "tessom/train/observer.h"
#include "tessom/train/training.h"

namespace tessom {

// α, and Dα.
inline std::span<const float> coefficients_of(std::span<const float> prototype) {
  return prototype.first(prototype.size() / 2);
}
inline std::span<const float> mean_squares_of(std::span<const float> prototype) {
  return prototype.last(prototype.size() / 2);
}

// αᵀDα/2 for each: the variance of the rows that it combines.
std::vector<double> variances_of(const Prototypes& prototypes, std::size_t threads);

// Any of these squares may be negative, unless the dissimilarities are Euclidean.
double square_between(std::span<const float> a, std::span<const float> b);
// Each training row's nearest two.
NearestTwo nearest_to_training_rows(const Prototypes& prototypes,
                                    const std::vector<double>& variances, std::size_t threads);

// Whether the training rows' squares to their winners are negative by more than a little. Such
// prototypes are near their rows only by the formula, and a few of them may win every row.
bool has_negative_squares(const Prototypes& prototypes, std::size_t threads);

// The prototypes and a tally, or at the end a few copies of the prototypes.
inline double relational_bytes(std::size_t units, std::size_t rows) {
  return 2.0 * (4 + 8 + 2) * static_cast<double>(units) * static_cast<double>(rows);
}

// `rows` are the training rows, prepared. Of a start, only α is read.
Prototypes train_relational(Dataset& rows, const Ordination& ordination, const Lattice& lattice,
                            const Training& training, std::optional<Prototypes> start,
                            const Observer& observer);

}  // namespace tessom
