// What the units of a supervised map predict.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tessom/lattice/lattice.h"
#include "tessom/preprocess/preparation.h"
#include "tessom/preprocess/target_type.h"

namespace tessom {

// How well maps like this one predicted rows that were held out of their training.
struct HeldOut {
  std::size_t rows = 0;
  double score = 0;  // The accuracy for classes, and R² for numbers.
  // The accuracy of always naming the commonest class, or the root mean squared error.
  double beside = 0;
};

struct Target {
  Preparation preparation;  // Unscaled: a feature for each class, or for each column of numbers.
  double smoothing = 0;     // In links: the Gaussian over which units share their rows' targets.
  bool has_shaped = false;  // Otherwise the map was trained without it.
  // For each unit, its rows' weighted sum of each feature, and then their weight.
  Matrix<double> totals = {};
  // For each unit, and last for a row that has none: each class's share, or each number.
  Matrix<double> predictions = {};
  std::optional<HeldOut> held_out = {};

  TargetType type() const;
  std::vector<std::string> columns() const;
  // Of the columns of an output: "predicted", or "predicted_mass" and so on for several.
  std::vector<std::string> predicted_names() const;
  const std::string& class_name(std::size_t feature) const {
    return preparation.features.at(feature).category.value();
  }
  // The feature of the likeliest class. `unit` may be `no_unit`.
  std::size_t class_of(Unit unit) const;
  std::span<const double> predicted(Unit unit) const;

  // Also sets the predictions.
  void set_totals(Matrix<double> sums, const Lattice& lattice, std::size_t threads = 0);
};

}  // namespace tessom
