#include "tessom/train/lockstep.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>
#include <vector>

#include "tessom/core/parallel.h"

namespace tessom {

// A thread is never more than one step ahead of another, so it keeps its last two offers.
struct alignas(128) Lockstep::Slot {
  struct Offer {
    BestUnit best;
    bool gives_up = false;
  };

  std::array<Offer, 2> offers;
  std::atomic<std::size_t> step = 0;
};

struct Lockstep::Shared {
  std::vector<Slot> slots;
  std::chrono::nanoseconds patience;
  std::atomic<std::size_t> arrived = 0;
  std::atomic<std::size_t> size = 0;  // Set by the first to arrive, when it waits for no more.
  std::atomic<bool> has_failed = false;
};

Lockstep::Lockstep(Shared& shared, std::size_t rank, std::size_t size)
    : shared_(&shared), rank_(rank), size_(size) {}

void Lockstep::run(std::size_t threads, std::chrono::nanoseconds patience,
                   const std::function<void(Lockstep&)>& work) {
  Shared shared = {std::vector<Slot>(threads), patience};
  parallel_for(threads, 1, threads, [&](std::size_t /*first*/, std::size_t /*last*/) {
    const std::size_t rank = shared.arrived++;
    if (rank == 0) {
      const Clock::time_point deadline = Clock::now() + patience;
      while (shared.arrived < threads && Clock::now() < deadline) std::this_thread::yield();
      shared.size = shared.arrived.load();
    }
    while (shared.size == 0) std::this_thread::yield();
    if (rank >= shared.size) return;
    try {
      Lockstep own(shared, rank, shared.size);
      work(own);
    } catch (...) {
      shared.has_failed = true;
      throw;
    }
  });
}

void Lockstep::offer(const BestUnit& best) {
  Slot& slot = shared_->slots[rank_];
  slot.offers[++step_ % 2] = {best, is_impatient_};
  slot.step.store(step_, std::memory_order_release);
}

Unit Lockstep::winner() {
  BestUnit best;
  for (std::size_t rank = 0; rank < size_; ++rank) {
    const Slot& slot = shared_->slots[rank];
    wait_for(slot);
    if (shared_->has_failed) {
      has_given_up_ = true;
      return 0;
    }
    best = std::min(best, slot.offers[step_ % 2].best);
    has_given_up_ |= slot.offers[step_ % 2].gives_up;
  }
  return best.unit;
}

void Lockstep::wait_for(const Slot& slot) {
  const auto has_offered = [&] { return slot.step.load(std::memory_order_acquire) >= step_; };
  // Most waits are shorter than a look at the clock is worth.
  for (int turn = 0; turn < 4096; ++turn) {
    if (has_offered()) return;
  }
  const Clock::time_point began = Clock::now();
  Clock::time_point now = began;
  for (; !has_offered() && !shared_->has_failed; now = Clock::now()) {
    // The other thread may be waiting for this very core.
    if (now - began > std::chrono::microseconds(25)) std::this_thread::yield();
  }
  waited_ += now - began;
  const Clock::duration worked = now - start_ - waited_;
  is_impatient_ = waited_ > worked + shared_->patience;
}

}  // namespace tessom
