// The measures of a map's quality beyond its three errors. Each is defined in a file of its name,
// and is NaN where its definition gives no number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tessom/measure/mapped.h"
#include "tessom/table/texts.h"

namespace tessom {

double mean_tied_rank(const Mapped& mapped);
double kaski_lagus(const Mapped& mapped);
double distortion(const Mapped& mapped);
double explained_variance(const Mapped& mapped);

// `labels` has each row's class, or is empty for a row that has none.
double purity(const Mapped& mapped, const Texts& labels);

// A PairMeasure borrows what it is made from. values_of() takes it.
PairMeasure silhouette(const RowSample& sample);
PairMeasure c_measure(const Mapped& mapped, const RowSample& sample);

// The most neighbours for which trustworthiness and continuity are defined on this many rows.
inline std::size_t most_neighbours(std::size_t rows) {
  return rows == 0 ? 0 : (rows - 1) / 2;
}

PairMeasure trustworthiness(const Mapped& mapped, const RowSample& sample, std::size_t neighbours);
PairMeasure continuity(const Mapped& mapped, const RowSample& sample, std::size_t neighbours);

// The mean is taken over a seeded sample of the units, if there are more than `most`.
double topographic_product(const Mapped& mapped, std::size_t most, std::uint64_t seed);

// Φ(k) for k from -reach to reach. It is constant beyond.
struct TopographicFunction {
  std::vector<double> values;

  std::size_t reach() const { return values.size() / 2; }
  double at_zero() const { return values.at(reach()); }
};

TopographicFunction topographic_function(const Mapped& mapped);

}  // namespace tessom
