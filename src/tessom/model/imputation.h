// A table's feature columns, with each missing value filled from the prototype of the row's winner.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "tessom/model/map.h"
#include "tessom/preprocess/raw_features.h"

namespace tessom {

// Measures a table in the data's own units.
Preparation without_scaling(Preparation preparation);

// The length of a row's known values, over that of the same columns of a direction.
double length_ratio(std::span<const double> row, std::span<const double> direction);

class Imputation {
 public:
  using Cell = std::variant<double, std::string_view>;

  // Borrows the map and the table.
  Imputation(const Map& map, const Table& table);
  Imputation(const Imputation&) = delete;
  Imputation& operator=(const Imputation&) = delete;
  ~Imputation() = default;

  const std::vector<FeatureColumn>& columns() const { return columns_; }

  // A missing category becomes the winner's commonest. With `no_unit`, the missing values stay. It
  // is quick for rows in order.
  std::vector<Cell> filled(std::size_t row, Unit winner);

 private:
  double size_of_row(std::span<const double> known, Unit winner) const;

  const Map* map_;
  std::vector<FeatureColumn> columns_;
  Preparation unscaled_;
  RawFeatures measures_;
  Matrix<double> prototypes_;
  std::vector<Texts> spelled_;  // Of categories, so that one the map never saw is kept.
  Matrix<double> block_;
  std::size_t block_start_ = 0;
};

}  // namespace tessom
