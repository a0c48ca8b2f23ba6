// A feature's values in bins that widen with their distance from an origin, as in DDSketch (Masson,
// Rim and Lee 2019). Those of two sets of rows add, and the order of the rows does not matter.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "tessom/preprocess/raw_features.h"

namespace tessom {

struct Bin {
  double weight = 0;
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;

  Bin& operator+=(const Bin& other) {
    weight += other.weight;
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
    return *this;
  }
  bool is_one_value() const { return least == greatest; }
  double middle() const { return least + (greatest - least) / 2; }
};

class Histogram {
 public:
  explicit Histogram(double origin = 0) : origin_(origin) {}

  // Adds one column of a block. `weights` is empty, or has one for each row.
  void add(const Matrix<double>& block, std::size_t column, std::span<const double> weights);
  // The other must have the same origin.
  Histogram& operator+=(const Histogram& other);
  // Those that are not empty, from the least up. Each doubling of the distance has sixteen.
  std::vector<Bin> bins() const;

  auto fields() { return std::tie(origin_, at_origin_, firsts_, sides_[0], sides_[1]); }

 private:
  void widen(std::size_t side, std::size_t key);
  template <bool weighted>
  void add_values(const double* values, std::size_t step, std::size_t count, const double* weights);

  double origin_;
  Bin at_origin_;
  std::array<std::size_t, 2> firsts_ = {};  // The key of each side's first bin.
  std::array<std::vector<Bin>, 2> sides_;   // Below the origin, and above it.
};

// Adds each feature's values to its histogram, which has the origin given for it.
void add_rows(const RawFeatures& measures, const std::vector<double>& weights, std::size_t threads,
              std::span<const double> origins, std::vector<Histogram>& histograms);

// The bin that has half of the weight at or below it. There must be one.
std::size_t median_bin(const std::vector<Bin>& bins);
double weight_of(const std::vector<Bin>& bins);

}  // namespace tessom
