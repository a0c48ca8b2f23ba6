#include "tessom/model/target.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/train/smoothing.h"

namespace tessom {

TargetType Target::type() const {
  return preparation.features.at(0).category ? TargetType::classes : TargetType::numbers;
}

std::vector<std::string> Target::columns() const {
  std::vector<std::string> names;
  for (const FeatureColumn& column : feature_columns_of(preparation)) names.push_back(column.name);
  return names;
}

std::vector<std::string> Target::predicted_names() const {
  std::vector<std::string> names = columns();
  if (names.size() == 1) return {"predicted"};
  for (std::string& name : names) name.insert(0, "predicted_");
  return names;
}

std::span<const double> Target::predicted(Unit unit) const {
  return predictions.row(unit == no_unit ? predictions.rows() - 1 : unit);
}

std::size_t Target::class_of(Unit unit) const {
  const std::span<const double> shares = predicted(unit);
  return static_cast<std::size_t>(std::ranges::max_element(shares) - shares.begin());
}

void Target::set_totals(Matrix<double> sums, const Lattice& lattice, std::size_t threads) {
  // The Gaussian reaches as far as a double can hold its tail.
  constexpr double depth = 600;
  constexpr double least_reach = 1e-250;
  totals = sums;
  std::vector<double> all(sums.columns());
  for (std::size_t unit = 0; unit < sums.rows(); ++unit) {
    std::ranges::transform(all, sums.row(unit), all.begin(), std::plus());
  }
  if (!(all.back() > 0)) {
    fail("no row has a feature, a weight and a value of the target {}", abridged(columns()));
  }
  Smoothing(lattice, threads).apply({Kernel::gaussian, smoothing, depth}, sums);
  predictions = Matrix<double>(sums.rows() + 1, all.size() - 1);
  for (std::size_t unit = 0; unit <= sums.rows(); ++unit) {
    const bool is_reached = unit < sums.rows() && sums.row(unit).back() >= least_reach;
    const std::span<const double> own = is_reached ? sums.row(unit) : std::span(all);
    for (std::size_t k = 0; k + 1 < own.size(); ++k) predictions(unit, k) = own[k] / own.back();
  }
}

}  // namespace tessom
