#include "tessom/core/parallel.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/checks.h"

namespace tessom::test {
namespace {

TEST(Parallel, DoesEachItemOnceInRunsThatThreadsDoNotChange) {
  for (const std::size_t threads : {0U, 1U, 5U}) {
    std::vector<std::size_t> run_of(103);
    parallel_for(run_of.size(), 10, threads, [&](std::size_t first, std::size_t last) {
      for (std::size_t item = first; item < last; ++item) run_of[item] += 1 + first / 10;
    });
    for (std::size_t item = 0; item < run_of.size(); ++item) EXPECT_EQ(run_of[item], 1 + item / 10);
  }
}

TEST(Parallel, SharedHelpersServeManyLoopsAndNestedOnes) {
  const PoolScope helpers;
  std::vector<std::size_t> counts(24);
  for (std::size_t loop = 0; loop < 200; ++loop) {
    parallel_for(6, 1, 1 + loop % 4, [&](std::size_t outer, std::size_t /*last*/) {
      parallel_for(4, 1, loop % 50 == 1 ? 2 : 1,
                   [&](std::size_t inner, std::size_t /*last*/) { ++counts[4 * outer + inner]; });
    });
  }
  EXPECT_EQ(counts, std::vector<std::size_t>(24, 200));
}

TEST(Parallel, RethrowsTheEarliestFailure) {
  EXPECT_TRUE(fails_with("run 7.", [] {
    parallel_for(50, 1, 4, [](std::size_t run, std::size_t /*last*/) {
      if (run >= 7) throw Error("run " + std::to_string(run) + ".");
    });
  }));
}

}  // namespace
}  // namespace tessom::test
