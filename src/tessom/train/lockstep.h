// Threads that share each of many steps, too short for a parallel loop, and agree on a winner after
// each. That pays only while each has a core to itself, so they give up if they wait too long.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

#include "tessom/search/moving_prototypes.h"

namespace tessom {

// One thread's part in it.
class Lockstep {
 public:
  // Calls `work` at once on up to `threads` threads: those that start within `patience`. It is
  // also how much longer a thread may wait than it works.
  static void run(std::size_t threads, std::chrono::nanoseconds patience,
                  const std::function<void(Lockstep&)>& work);

  std::size_t rank() const { return rank_; }
  std::size_t size() const { return size_; }

  // In each step, every thread offers its best unit and then asks for the winner.
  void offer(const BestUnit& best);
  Unit winner();

  // Becomes true for all the threads in the same step, and they must then stop.
  bool has_given_up() const { return has_given_up_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Slot;
  struct Shared;

  Lockstep(Shared& shared, std::size_t rank, std::size_t size);
  void wait_for(const Slot& slot);

  Shared* shared_;
  std::size_t rank_;
  std::size_t size_;
  std::size_t step_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::duration waited_ = {};
  bool is_impatient_ = false;
  bool has_given_up_ = false;
};

}  // namespace tessom
