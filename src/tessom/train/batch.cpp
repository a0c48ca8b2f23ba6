#include "tessom/train/batch.h"

#include <cmath>

#include "tessom/core/parallel.h"
#include "tessom/train/smoothing.h"

namespace tessom {
namespace {

// A mean is a ratio, so a unit far from every winner is placed by weights however small. They are
// kept for as long as a double holds their digits.
constexpr double batch_kernel_depth = 690;
constexpr double least_weight = 1e-280;

// A prototype, or one column of it, that gets no weight stays.
void move_to_means(const Tally& tally, Prototypes& prototypes, std::size_t threads) {
  const std::size_t grain = grain_for(16 * prototypes.columns());
  parallel_for(prototypes.rows(), grain, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t unit = first; unit < last; ++unit) {
      for (std::size_t k = 0; k < prototypes.columns(); ++k) {
        const double weight = tally.weight(unit, k);
        if (weight < least_weight) continue;
        const double mean = tally.sum(unit, k) / weight;
        // A denormal float would slow the search on some CPUs.
        prototypes(unit, k) = std::abs(mean) < 1e-30 ? 0 : static_cast<float>(mean);
      }
    }
  });
}

}  // namespace

Prototypes train_batch(Dataset& rows, const Lattice& lattice, const Training& training,
                       Prototypes prototypes, const Observer& observer, std::size_t first_epoch) {
  const PoolScope helpers;
  const std::size_t last = training.epochs.value();
  Smoothing smoothing(lattice, training.threads);
  Tally tally(lattice.units(), prototypes.columns(), rows.counts().has_missing);
  if (first_epoch == 0 && observer.wants(0, last)) observer.visit(0, {prototypes});
  for (std::size_t epoch = first_epoch; epoch < last; ++epoch) {
    report(observer.progress, static_cast<double>(epoch) / static_cast<double>(last));
    const double sigma = value_at(training.sigma.value(), training.decay.value(),
                                  training.ordering_share, epoch, last);
    rows.tally(prototypes, training.metric, tally);
    smoothing.apply({training.kernel, sigma, batch_kernel_depth}, tally.totals());
    move_to_means(tally, prototypes, training.threads);
    if (observer.wants(epoch + 1, last)) {
      observer.visit(static_cast<double>(epoch + 1), {prototypes});
    }
  }
  rows.end_epochs();
  return prototypes;
}

}  // namespace tessom
