// Independent runs of a simulation, on all cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "tessom/core/progress.h"
#include "tessom/core/random.h"

namespace tessom::theory {

struct Effort {
  std::uint64_t seed = 1;
  std::size_t threads = 0;  // 0: all usable cores. It never changes the result.
  Progress progress = {};

  // One of `count` equal parts of the job, with random numbers of its own.
  Effort part(std::size_t index, std::size_t count) const;
};

struct Run {
  std::size_t index;
  Random random;
  Progress progress;  // Safe to call on the run's own thread.
};

void for_each_run(std::size_t runs, const Effort& effort, const std::function<void(Run&)>& work);

}  // namespace tessom::theory
