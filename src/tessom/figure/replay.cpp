#include "tessom/figure/replay.h"

#include "tessom/core/fail.h"
#include "tessom/dataset/dataset.h"
#include "tessom/fit/supervision.h"
#include "tessom/geometry/geometry.h"

namespace tessom {

void replay(const Map& map, const Table& table, std::size_t stages, const ReplayVisit& visit,
            std::size_t threads) {
  Training training = map.training;
  if (training.rule == Rule::growing) {
    fail("a growing map changes its units, so it cannot be replayed");
  }
  if (map.categories && map.categories->method != Method::kacm1) {
    fail("{} does not train on the rows alone, so it cannot be replayed",
         name_of(map.categories->method));
  }
  if (training.init == Init::file || !training.rule || !training.sigma || !training.decay ||
      !(training.epochs || training.steps)) {
    fail("the model does not hold its start, which came from a file, so it cannot be replayed");
  }
  training.threads = threads;
  const std::unique_ptr<Dataset> held = held_dataset(table, threads);
  Dataset& rows = *held;
  rows.prepare({map.preparation});
  map.geometry->complete(table, rows.rows());
  Map so_far = map;
  const auto show = [&](double time, const Points& prototypes) {
    so_far.adopt(without_target(prototypes, map));
    visit(time, so_far);
  };
  Map again = map;
  again.training = training;
  train_prototypes(rows, again, {}, {.stages = stages, .visit = show}, 0);
}

}  // namespace tessom
