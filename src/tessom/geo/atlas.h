// Prepares only as much of a large file as a job needs. A chart leaves out the land beyond a disc,
// which can only shorten paths, so one that stays in the disc is a true shortest path. A job that
// meets any other starts again on a wider chart. Private to the library.
#pragma once

#include <mutex>
#include <span>

#include "tessom/geo/ground.h"

namespace tessom::geo {

// Threads may share one.
class Atlas {
 public:
  explicit Atlas(Regions regions);

  const Regions& regions() const { return regions_; }

  // Small regions are prepared once, as a whole, for every job.
  bool is_small() const { return vertices_ <= 20'000; }

  Chart whole() const;

  // A disc with room for most detours between the places. It ignores missing values.
  Disc disc_round(std::span<const Place> some, std::span<const Place> others = {}) const;

  // It is the whole where a part would save little.
  Chart chart(const Disc& disc) const;

  // Calls `job` with wider and wider charts until it no longer throws OffChart.
  template <class Job>
  auto with_chart(Disc disc, const Job& job) const {
    for (;; disc.radius *= 4) {
      try {
        return job(chart(disc));
      } catch (const OffChart&) {
        continue;
      }
    }
  }

 private:
  Regions regions_;
  std::size_t vertices_;
  mutable std::mutex mutex_;
  mutable Chart whole_;
};

}  // namespace tessom::geo
