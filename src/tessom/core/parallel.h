// A parallel loop whose threads end with the call, so that it is safe in a forked child.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace tessom {

inline constexpr std::size_t most_threads = 1024;

// Calls `work(first, last)` for each run of `grain` items out of `count`. The runs do not depend
// on `threads` (0: all usable cores). If several throw, the earliest run's exception is rethrown.
void parallel_for(std::size_t count, std::size_t grain, std::size_t threads,
                  const std::function<void(std::size_t first, std::size_t last)>& work);

class ThreadPool;

// While this lives, the loops that its thread runs share their helpers, where each would otherwise
// start its own. That matters to a job of many short loops.
class PoolScope {
 public:
  PoolScope();
  PoolScope(const PoolScope&) = delete;
  PoolScope& operator=(const PoolScope&) = delete;
  ~PoolScope();

 private:
  std::unique_ptr<ThreadPool> pool_;  // Empty inside another PoolScope.
};

// A grain that makes a run worth starting a thread for, given the arithmetic in one item.
std::size_t grain_for(std::size_t operations_per_item);

constexpr std::size_t divide_up(std::size_t count, std::size_t by) {
  return (count + by - 1) / by;
}

}  // namespace tessom
