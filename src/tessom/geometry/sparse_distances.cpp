// Straight distances where the rows are sparse.
#include <map>
#include <mutex>

#include "tessom/core/sparse_statistics.h"
#include "tessom/geometry/geometry.h"
#include "tessom/search/sparse_search.h"

namespace tessom {
namespace {

class SparseDistances final : public StraightDistances {
 public:
  SparseDistances(const Search& search, const Prototypes& prototypes, const Prepared& rows)
      : metric_(search.metric.metric),
        prototypes_(&prototypes),
        rows_(&rows),
        search_(prototypes, search) {}

  double to_unit(std::size_t row, Unit unit) const override {
    return search_.distance(rows_->sparse.value().row(row), unit);
  }

  // Prototypes are long, and a measure asks for the same few pairs again and again.
  double between(Unit a, Unit b) const override {
    const std::lock_guard lock(turn_);
    const auto [entry, is_new] = known_.try_emplace({std::min(a, b), std::max(a, b)});
    if (is_new) entry->second = distance(metric_, prototypes_->row(a), prototypes_->row(b));
    return entry->second;
  }

  std::vector<double> to_mean(std::span<const std::size_t> rows) const override {
    const Prepared some = rows_at(*rows_, rows);
    Prototypes mean(1, prototypes_->columns());
    std::ranges::copy(mean_of(some.sparse.value(), some.weights), mean.values().begin());
    return SparseSearch(mean, {metric_, 1}).place(some.sparse.value(), false).distances;
  }

  // A few rows at a time stand as prototypes.
  DistancesFrom among_rows(std::span<const std::size_t> rows) const override {
    return [all = rows_at(rows_->sparse.value(), rows), metric = metric_](auto some) {
      const Prototypes points = as_dense(rows_at(all, some));
      Matrix<double> distances = turned(SparseSearch(points, {metric, 1}).distances(all));
      for (std::size_t i = 0; i < some.size(); ++i) distances(i, some[i]) = 0;
      return distances;
    };
  }

  DistancesFrom among_units() const override {
    return [pairs = PairDistances({metric_}, *prototypes_)](auto some) { return pairs.from(some); };
  }

 private:
  Metric metric_;
  const Prototypes* prototypes_;
  const Prepared* rows_;
  SparseSearch search_;
  mutable std::mutex turn_;
  mutable std::map<Link, double> known_;
};

}  // namespace

std::unique_ptr<StraightDistances> sparse_distances(const Search& search,
                                                    const Prototypes& prototypes,
                                                    const Prepared& rows) {
  return std::make_unique<SparseDistances>(search, prototypes, rows);
}

}  // namespace tessom
