#include "tessom/theory/effort.h"

#include <atomic>
#include <thread>

#include "tessom/core/parallel.h"

namespace tessom::theory {
namespace {

// SplitMix64's step, so that the runs of one seed are not those of the next.
std::uint64_t branch_of(std::uint64_t seed, std::uint64_t index) {
  return scrambled(seed + (index + 1) * 0x9e3779b97f4a7c15U);
}

double share_of_parts(std::size_t index, double share, std::size_t count) {
  return (static_cast<double>(index) + share) / static_cast<double>(count);
}

}  // namespace

Effort Effort::part(std::size_t index, std::size_t count) const {
  return {branch_of(seed, index), threads, [whole = progress, index, count](double share) {
            return !whole || whole(share_of_parts(index, share, count));
          }};
}

void for_each_run(std::size_t runs, const Effort& effort, const std::function<void(Run&)>& work) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> cancelled = false;
  parallel_for(runs, 1, effort.threads, [&](std::size_t index, std::size_t /*last*/) {
    const auto progress = [&](double share) {
      if (effort.progress && std::this_thread::get_id() == caller &&
          !effort.progress(share_of_parts(index, share, runs))) {
        cancelled = true;
      }
      return !cancelled;
    };
    Run run = {index, Random(branch_of(effort.seed, index)), progress};
    work(run);
  });
}

}  // namespace tessom::theory
