#include "tessom/measure/prediction.h"

#include <algorithm>
#include <cmath>

#include "tessom/preprocess/raw_features.h"
#include "tessom/preprocess/target_totals.h"

namespace tessom {

void PredictionErrors::add(const Target& target, const Table& table, const Placement& placement) {
  const std::optional<Table> own = targets_in(table, target.preparation);
  if (!own) return;
  has_target_ = true;
  target.type() == TargetType::classes ? add_classes(target, *own, placement)
                                       : add_numbers(target, *own, placement);
}

// A class that training never met is predicted wrongly, and is not missing.
void PredictionErrors::add_classes(const Target& target, const Table& table,
                                   const Placement& placement) {
  const RawFeatures classes(table, target.preparation);
  const Texts cells = categories_of(table, classes.column(0));
  const std::size_t commonest = target.class_of(no_unit);
  for_each_row(classes, 0, placement.winners.size(), [&](std::size_t row, auto is_of) {
    if (!placement.counts(row) || (std::isnan(is_of[0]) && is_missing_class(cells[row]))) return;
    ++rows_;
    weight_ += placement.weight(row);
    if (is_of[target.class_of(placement.winners[row])] == 1) right_ += placement.weight(row);
    if (is_of[commonest] == 1) right_by_commonest_ += placement.weight(row);
  });
}

void PredictionErrors::add_numbers(const Target& target, const Table& table,
                                   const Placement& placement) {
  squares_.resize(target.preparation.features.size());
  const auto add_row = [&](std::size_t row, std::span<const double> values) {
    if (!placement.counts(row)) return;
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return;
    const double weight = placement.weight(row);
    const std::span<const double> predicted = target.predicted(placement.winners[row]);
    ++rows_;
    weight_ += weight;
    for (std::size_t k = 0; k < values.size(); ++k) {
      Squares& own = squares_[k];
      const double before = values[k] - own.mean;  // Welford's update.
      own.mean += before * weight / weight_;
      own.about_mean += weight * before * (values[k] - own.mean);
      own.of_errors += weight * std::pow(values[k] - predicted[k], 2);
    }
  };
  for_each_row(RawFeatures(table, target.preparation), 0, placement.winners.size(), add_row);
}

std::map<Measure, double> PredictionErrors::scores() const {
  if (!has_target_) return {};
  if (squares_.empty()) return {{Measure::accuracy, right_ / weight_}};
  double unexplained = 0;
  for (const Squares& own : squares_) {
    unexplained += own.about_mean > 0 ? own.of_errors / own.about_mean : missing_value;
  }
  std::map<Measure, double> found = {
      {Measure::r_squared, 1 - unexplained / static_cast<double>(squares_.size())}};
  if (squares_.size() == 1) found[Measure::rmse] = std::sqrt(squares_[0].of_errors / weight_);
  return found;
}

HeldOut PredictionErrors::held_out() const {
  std::map<Measure, double> found = scores();
  if (squares_.empty()) return {rows_, found[Measure::accuracy], right_by_commonest_ / weight_};
  return {rows_, found[Measure::r_squared], found[Measure::rmse]};
}

void add_prediction_scores(const Map& map, const Table& table, const Placement& placement,
                           Scores& scores) {
  if (!map.target) return;
  PredictionErrors errors;
  errors.add(*map.target, table, placement);
  scores.values.merge(errors.scores());
}

}  // namespace tessom
