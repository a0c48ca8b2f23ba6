// How well a supervised map predicts the targets of some rows.
#pragma once

#include <map>
#include <vector>

#include "tessom/measure/scores.h"
#include "tessom/model/target.h"

namespace tessom {

// Sums over rows, so that several folds can be added.
class PredictionErrors {
 public:
  // Does nothing if the table lacks the target. `placement` may be of only its first rows.
  void add(const Target& target, const Table& table, const Placement& placement);

  std::size_t rows() const { return rows_; }
  // The accuracy; or R², averaged over the columns, and the RMSE of one. None if no table had the
  // target.
  std::map<Measure, double> scores() const;
  HeldOut held_out() const;

 private:
  void add_classes(const Target& target, const Table& table, const Placement& placement);
  void add_numbers(const Target& target, const Table& table, const Placement& placement);

  struct Squares {
    double mean = 0;
    double about_mean = 0;
    double of_errors = 0;
  };

  bool has_target_ = false;
  std::size_t rows_ = 0;
  double weight_ = 0;
  double right_ = 0;
  double right_by_commonest_ = 0;
  std::vector<Squares> squares_;  // For each column of numbers.
};

// Adds the target's measures, if the map has a target and the table its values.
void add_prediction_scores(const Map& map, const Table& table, const Placement& placement,
                           Scores& scores);

}  // namespace tessom
