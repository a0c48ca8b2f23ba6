// What the online rule asks of the space that the rows and the prototypes lie in.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "tessom/core/samples.h"
#include "tessom/core/unit.h"
#include "tessom/search/moving_prototypes.h"

namespace tessom {

class Space {
 public:
  virtual ~Space() = default;

  virtual Unit winner(std::size_t row) = 0;

  // Moves each unit from `first_unit` on by its fraction of the way to the row.
  virtual void move(std::size_t row, std::size_t first_unit, std::span<const double> fractions) = 0;
};

// Prototypes move in straight lines, and the metric picks the winner.
class VectorSpace final : public Space {
 public:
  VectorSpace(const Samples& samples, const Prototypes& start, Metric metric)
      : samples_(samples), prototypes_(start, metric) {}

  Unit winner(std::size_t row) override { return prototypes_.winner(samples_.row(row)); }

  void move(std::size_t row, std::size_t first_unit, std::span<const double> fractions) override {
    prototypes_.move(samples_.row(row), first_unit, fractions);
  }

  Prototypes prototypes() const { return prototypes_.prototypes(); }

  const Samples& samples() const { return samples_; }

  // The prototypes themselves, in up to so many parts.
  MovingPrototypes& divided(std::size_t parts) {
    return prototypes_ = {prototypes(), prototypes_.metric(), parts};
  }

 private:
  Samples samples_;
  MovingPrototypes prototypes_;
};

// The same, where layers of different metrics pick the winner.
class LayerSpace final : public Space {
 public:
  LayerSpace(const Samples& samples, Prototypes& prototypes, RowMetric metric)
      : samples_(samples), prototypes_(&prototypes), metric_(std::move(metric)) {}

  Unit winner(std::size_t row) override {
    BestUnit best;
    for (Unit unit = 0; unit < prototypes_->rows(); ++unit) {
      const double apart = distance(metric_, samples_.row(row), prototypes_->row(unit));
      best = std::min(best, {static_cast<float>(apart), unit});
    }
    return best.unit;
  }

  void move(std::size_t row, std::size_t first_unit, std::span<const double> fractions) override {
    for (const double fraction : fractions) {
      const std::span<float> prototype = prototypes_->row(first_unit++);
      std::ranges::transform(
          prototype, samples_.row(row), prototype.begin(), [&](float w, float x) {
            return std::isnan(x) ? w : w + static_cast<float>(fraction) * (x - w);
          });
    }
  }

 private:
  Samples samples_;
  Prototypes* prototypes_;
  RowMetric metric_;
};

}  // namespace tessom
