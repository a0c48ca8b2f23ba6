// Who watches a training: a progress bar, a checkpoint, or a figure of its course.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "tessom/core/matrix.h"
#include "tessom/core/parallel.h"
#include "tessom/core/progress.h"

namespace tessom {

struct Observer {
  Progress progress = {};
  // It is shown the start, and then the prototypes at so many even stages. `time` is in epochs, or
  // in steps if the training counts those. A training may start again from 0.
  std::size_t stages = 0;
  std::function<void(double time, const Points& prototypes)> visit = {};

  // Whether `done` of `all` epochs or steps is the start, or the end of a stage.
  bool wants(std::size_t done, std::size_t all) const {
    const std::size_t count = std::min(stages, all);
    return count > 0 && all * divide_up(done * count, all) / count == done;
  }
};

}  // namespace tessom
