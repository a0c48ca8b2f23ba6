#include "tessom/train/train.h"

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/dataset/footprint.h"
#include "tessom/dataset/local_dataset.h"
#include "tessom/train/batch.h"
#include "tessom/train/online.h"
#include "tessom/train/start.h"

namespace tessom {
namespace {

void check_size(const RowCounts& rows, const Lattice& lattice) {
  // Two copies of the prototypes, a tally, and up to four more while it is smoothed.
  const double bytes_per_number =
      rows.is_sparse ? sparse_bytes_per_number : 8 + 5 * (rows.has_missing ? 16 : 8);
  require_memory(bytes_per_number * static_cast<double>(lattice.units() * rows.columns),
                 fmt::format("a map of {} units and {} columns", lattice.units(), rows.columns));
}

void check_start(const Prototypes& start, const Lattice& lattice, std::size_t columns) {
  if (start.rows() != lattice.units() || start.columns() != columns) {
    fail("the start has {} prototypes of {} columns, but the map needs {} of {}", start.rows(),
         start.columns(), lattice.units(), columns);
  }
  if (Samples(start).has_missing()) {
    fail("the start has a missing value; every prototype needs every value");
  }
}

}  // namespace

Prototypes train(const Samples& samples, const Lattice& lattice, const Training& training,
                 std::optional<Prototypes> start, const Progress& progress) {
  check(training);
  LocalDataset rows(samples, training.threads);
  return train(rows, lattice, training, std::move(start), {progress});
}

Prototypes train(Dataset& rows, const Lattice& lattice, const Training& training,
                 std::optional<Prototypes> start, const Observer& observer,
                 std::size_t first_epoch) {
  const Training chosen =
      with_defaults(training, lattice, rows.schema().rows, rows.counts().columns);
  check_size(rows.counts(), lattice);
  if (start) check_start(*start, lattice, rows.counts().columns);
  Prototypes prototypes =
      start ? std::move(*start) : starting_prototypes(rows, lattice, chosen.init, chosen.seed);
  if (chosen.rule == Rule::batch) {
    prototypes = train_batch(rows, lattice, chosen, std::move(prototypes), observer, first_epoch);
  } else if (chosen.row_metric().is_mixed()) {
    LayerSpace space(rows.samples(), prototypes, chosen.row_metric());
    train_online({rows.samples(), chosen.order, chosen.seed}, lattice, chosen, space, observer,
                 [&] { return Points{prototypes}; });
  } else {
    VectorSpace space(rows.samples(), prototypes, chosen.row_metric().metric);
    train_online({rows.samples(), chosen.order, chosen.seed}, lattice, chosen, space, observer,
                 [&] { return Points{space.prototypes()}; });
    prototypes = space.prototypes();
  }
  report(observer.progress, 1);
  return prototypes;
}

}  // namespace tessom
