// A borrowed view of prepared rows.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"

namespace tessom {

inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

// Beyond this, a sum of squares could overflow a float.
inline constexpr double largest_sample_value = 1e15;

class Samples {
 public:
  // `values` holds row after row, with NaN for a missing value. `weights` is empty or has one for
  // each row. Checks every value once, so that the kernels need not.
  Samples(std::span<const float> values, std::size_t columns, std::span<const double> weights = {});
  explicit Samples(const Matrix<float>& values, std::span<const double> weights = {})
      : Samples(values.values(), values.columns(), weights) {}
  explicit Samples(Matrix<float>&&, std::span<const double> = {}) = delete;

  // Of values that were samples before, so nothing is checked. `has_missing` may be true even if no
  // value is missing.
  static Samples checked(std::span<const float> values, std::size_t columns,
                         std::span<const double> weights, bool has_missing);

  // The same values with these weights, which are checked.
  Samples weighted(std::span<const double> weights) const;
  // The rows from `first` up to `last`, without their weights.
  Samples run(std::size_t first, std::size_t last) const {
    return checked(values_.first(last * columns_).subspan(first * columns_), columns_, {},
                   has_missing_);
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  bool has_missing() const { return has_missing_; }
  bool has_weights() const { return !weights_.empty(); }

  std::span<const float> values() const { return values_; }
  std::span<const double> weights() const { return weights_; }
  std::span<const float> row(std::size_t index) const {
    return values_.subspan(index * columns_, columns_);
  }
  double weight(std::size_t index) const { return weights_.empty() ? 1 : weights_[index]; }

  // Whether the row can teach a map anything: it has some weight and a known value.
  bool counts(std::size_t index) const;

 private:
  std::span<const float> values_;
  std::span<const double> weights_;
  std::size_t columns_;
  std::size_t rows_;
  bool has_missing_ = false;
};

std::size_t known_columns(std::span<const float> row);

// At most `wanted` of the rows that count, spread evenly over them, and the same ones every time.
std::vector<std::size_t> spread_rows(const Samples& samples, std::size_t wanted);

// The places of those rows among the `rows` that count.
std::vector<std::size_t> spread_ranks(std::size_t rows, std::size_t wanted);

double weight_of(const Samples& samples, std::span<const std::size_t> rows);

// Each column's weighted sum of known values, and then each column's weight of them.
std::vector<double> column_sums(const Samples& samples, std::span<const std::size_t> rows);
std::vector<double> mean_from(std::span<const double> column_sums);

// The weighted mean of each column's known values in these rows, or 0 where there are none.
std::vector<double> mean_of(const Samples& samples, std::span<const std::size_t> rows);

}  // namespace tessom
