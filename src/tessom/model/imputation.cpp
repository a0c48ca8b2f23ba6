#include "tessom/model/imputation.h"

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/model/typical_rows.h"
#include "tessom/preprocess/sparse_preparation.h"
#include "tessom/search/column_math.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

std::vector<FeatureColumn> columns_to_fill(const Map& map) {
  require_features(map, "filling in missing values");
  return feature_columns_of(map.preparation);
}

}  // namespace

Preparation without_scaling(Preparation preparation) {
  preparation.scaling = Scaling::none;
  preparation.burt = {};
  for (Feature& feature : preparation.features) {
    feature = {
        .column = feature.column, .category = feature.category, .is_spelled = feature.is_spelled};
  }
  return preparation;
}

double length_ratio(std::span<const double> row, std::span<const double> direction) {
  std::vector<double> known(direction.begin(), direction.end());
  for (std::size_t k = 0; k < row.size(); ++k) {
    if (std::isnan(row[k])) known[k] = missing_value;
  }
  const double length = length_of_row(known);
  return length > 0 ? length_of_row(row) / length : missing_value;
}

Imputation::Imputation(const Map& map, const Table& table)
    : map_(&map),
      columns_(columns_to_fill(map)),
      unscaled_(without_scaling(map.preparation)),
      measures_(table, unscaled_),
      prototypes_(in_data_units(map)) {
  if (stays_sparse(table, map.preparation)) {
    fail("sparse rows have no missing values, so there is nothing to ⟦impute⟧");
  }
  const ColumnFinder finder(table);
  for (const FeatureColumn& column : columns_) {
    const auto index = column.is_categorical ? finder.find(column.name) : std::nullopt;
    spelled_.push_back(index ? text_of(table, table.columns[*index]) : Texts());
  }
}

// Prototypes may be shares of a row, or directions. The known values then say how large the row is.
double Imputation::size_of_row(std::span<const double> known, Unit winner) const {
  if (map_->preparation.is_of_directions()) return length_ratio(known, prototypes_.row(winner));
  if (!map_->preparation.is_of_counts()) return 1;
  if (map_->preparation.scaling == Scaling::chi_square) return 0;  // It takes a missing value as 0.
  double counts = 0;
  double shares = 0;
  for (std::size_t k = 0; k < known.size(); ++k) {
    if (std::isnan(known[k])) continue;
    counts += known[k];
    shares += prototypes_(winner, k);
  }
  return shares > 0 ? counts / shares : missing_value;
}

std::vector<Imputation::Cell> Imputation::filled(std::size_t row, Unit winner) {
  if (row < block_start_ || row >= block_start_ + block_.rows()) {
    block_start_ = row;
    block_ = measures_.block(row, std::min(measures_.block_rows(), measures_.rows() - row));
  }
  const std::span<const double> known = block_.row(row - block_start_);
  const double scale = winner == no_unit ? missing_value : size_of_row(known, winner);
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const auto& [name, first, last, is_categorical] = columns_[i];
    const bool fills = std::isnan(known[first]) && winner != no_unit;
    if (!is_categorical) {
      cells.emplace_back(fills ? scale * prototypes_(winner, first) : known[first]);
    } else if (!spelled_[i][row].empty() || winner == no_unit) {
      cells.emplace_back(spelled_[i][row]);
    } else {
      const auto shares = (fills ? prototypes_.row(winner) : known).subspan(first, last - first);
      const auto most = static_cast<std::size_t>(std::ranges::max_element(shares) - shares.begin());
      cells.emplace_back(std::string_view(unscaled_.features[first + most].category.value()));
    }
  }
  return cells;
}

}  // namespace tessom
