#include "tessom/train/batch.h"

#include <algorithm>

#include "tessom/core/parallel.h"
#include "tessom/train/epochs.h"
#include "tessom/train/refinement.h"

namespace tessom {
namespace {

constexpr int rounds_of_twicing = 3;

// Of the way to a neighbour. Later steps would be shorter still.
constexpr double least_move = 0.02;

// Over the last third of the epochs it falls to nothing, which averages out the samples' noise.
double averaging_rate(std::size_t epoch, std::size_t epochs) {
  return std::min(1.0, 3 * static_cast<double>(epochs - epoch) / static_cast<double>(epochs));
}

}  // namespace

Prototypes train_batch(Dataset& rows, const Lattice& lattice, const Training& training,
                       Prototypes prototypes, const Observer& observer, std::size_t first_epoch) {
  const PoolScope helpers;
  const bool refines = training.refine.value();
  // Under a kernel with a sharp edge, twicing would magnify ripples.
  const bool twices = refines && training.kernel == Kernel::gaussian && !training.target;
  const std::size_t last = training.epochs.value();
  const std::size_t ordering = refines ? ordering_epochs(last, training.target) : last;
  Epochs epochs(rows, lattice, training, prototypes);
  if (first_epoch == 0 && observer.wants(0, last)) observer.visit(0, {prototypes});
  for (std::size_t epoch = first_epoch; epoch < last; ++epoch) {
    report(observer.progress, static_cast<double>(epoch) / static_cast<double>(last));
    if (epoch < ordering) {
      const double sigma = value_at(training.sigma.value(), training.decay.value(),
                                    training.ordering_share, epoch, ordering);
      if (refines || !training.quick.value()) {
        epochs.move_to_means(epoch, sigma, twices ? rounds_of_twicing : 0);
      } else {
        epochs.approach_means(epoch, sigma, averaging_rate(epoch, last));
      }
    } else if (training.target) {
      epochs.part_classes(epoch,
                          static_cast<double>(last - epoch) / static_cast<double>(last - ordering));
    } else {
      const auto [sigma, rate] =
          refining_step(lattice, rows.counts(), epoch - ordering, last - ordering);
      const double moved = epochs.follow_pulls(epoch, sigma, rate);
      if (training.quick.value() && moved < least_move) epoch = last - 1;
    }
    if (observer.wants(epoch + 1, last)) {
      observer.visit(static_cast<double>(epoch + 1), {prototypes});
    }
  }
  rows.end_epochs();
  return prototypes;
}

}  // namespace tessom
