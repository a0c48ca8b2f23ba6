#include "tessom/train/train.h"

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/train/batch.h"
#include "tessom/train/online.h"
#include "tessom/train/start.h"

namespace tessom {
namespace {

void check_job(const Samples& samples, const Lattice& lattice) {
  std::size_t row = 0;
  while (row < samples.rows() && !samples.counts(row)) ++row;
  if (row == samples.rows()) fail("no row has both a known value and a weight above 0");

  // Two copies of the prototypes, a tally, and up to four more while it is smoothed.
  const double bytes_per_number = 8 + 5 * (samples.has_missing() ? 16 : 8);
  require_memory(
      bytes_per_number * static_cast<double>(lattice.units() * samples.columns()),
      fmt::format("a map of {} units and {} columns", lattice.units(), samples.columns()));
}

}  // namespace

void check_start(const Prototypes& start, const Lattice& lattice, std::size_t columns) {
  if (start.rows() != lattice.units() || start.columns() != columns) {
    fail("the start has {} prototypes of {} columns, but the map needs {} of {}", start.rows(),
         start.columns(), lattice.units(), columns);
  }
  if (Samples(start).has_missing()) fail("the start has a gap; every prototype needs every value");
}

Prototypes train(const Samples& samples, const Lattice& lattice, const Training& training,
                 std::optional<Prototypes> start, const Progress& progress) {
  const Training chosen = with_defaults(training, lattice, samples.rows());
  check_job(samples, lattice);
  if (start) check_start(*start, lattice, samples.columns());
  Prototypes prototypes =
      start ? std::move(*start) : starting_prototypes(samples, lattice, chosen.init, chosen.seed);

  if (chosen.rule == Rule::batch) {
    prototypes = train_batch(samples, lattice, chosen, std::move(prototypes), progress);
  } else {
    VectorSpace space(samples, prototypes, chosen.metric);
    train_online(samples, lattice, chosen, space, progress);
    prototypes = space.prototypes();
  }
  report(progress, 1);
  return prototypes;
}

}  // namespace tessom
