// Straight distances where rows and prototypes are vectors of the same columns.
#include "tessom/geometry/geometry.h"

namespace tessom {
namespace {

class DenseDistances final : public StraightDistances {
 public:
  DenseDistances(PointDistance distance, const Prototypes& prototypes, const Prepared& rows)
      : distance_(std::move(distance)), prototypes_(&prototypes), rows_(&rows) {}

  double to_unit(std::size_t row, Unit unit) const override {
    return distance_(rows_->values.row(row), prototypes_->row(unit));
  }

  double between(Unit a, Unit b) const override {
    return distance_(prototypes_->row(a), prototypes_->row(b));
  }

  std::vector<double> to_mean(std::span<const std::size_t> rows) const override {
    const std::vector<double> exact = mean_of(rows_->samples(), rows);
    const std::vector<float> mean(exact.begin(), exact.end());
    std::vector<double> distances(rows.size());
    std::ranges::transform(rows, distances.begin(), [&](std::size_t row) {
      return distance_(rows_->values.row(row), mean);
    });
    return distances;
  }

  DistancesFrom among_rows(std::span<const std::size_t> rows) const override {
    const auto points = std::make_shared<const Matrix<float>>(rows_at(rows_->values, rows));
    return
        [points, pairs = PairDistances(distance_, *points)](auto some) { return pairs.from(some); };
  }

  DistancesFrom among_units() const override {
    return [pairs = PairDistances(distance_, *prototypes_)](auto some) { return pairs.from(some); };
  }

 private:
  PointDistance distance_;
  const Prototypes* prototypes_;
  const Prepared* rows_;
};

}  // namespace

std::unique_ptr<StraightDistances> dense_distances(const PointDistance& distance,
                                                   const Prototypes& prototypes,
                                                   const Prepared& rows) {
  return std::make_unique<DenseDistances>(distance, prototypes, rows);
}

}  // namespace tessom
