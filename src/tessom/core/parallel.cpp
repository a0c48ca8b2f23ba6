#include "tessom/core/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "tessom/core/machine.h"
#include "tessom/core/progress.h"

namespace tessom {

// Threads that join in one job after another. One that comes too late for a job misses it.
class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    announce([&] { dismissed_ = true; });
    for (std::thread& thread : threads_) thread.join();
  }

  void run(const std::function<void()>& job, std::size_t helpers) {
    announce([&] {
      job_ = &job;
      seats_ = helpers;
    });
    try {
      while (threads_.size() < helpers) threads_.emplace_back([this] { serve(); });
    } catch (const std::exception&) {
      // The system allows no more threads. Those that started give the same result.
    }
    job();
    seats_ = 0;
    await([&] { return working_ == 0; });
  }

 private:
  template <class Change>
  void announce(const Change& change) {
    {
      const std::scoped_lock lock(mutex_);
      change();
    }
    changed_.notify_all();
  }

  // Waking a sleeper takes longer than most waits, so it first stays awake for a while.
  template <class Condition>
  void await(const Condition& condition) {
    for (int turn = 0; turn < 2000; ++turn) {
      if (condition()) return;
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, condition);
  }

  void serve() {
    while (!dismissed_) {
      await([&] { return seats_ > 0 || dismissed_; });
      ++working_;  // Before the seat is taken, so that run() cannot miss this thread.
      std::size_t seats = seats_;
      if (seats > 0 && seats_.compare_exchange_strong(seats, seats - 1)) (*job_)();
      announce([&] { --working_; });
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* job_ = nullptr;
  std::atomic<std::size_t> seats_ = 0;
  std::atomic<std::size_t> working_ = 0;
  std::atomic<bool> dismissed_ = false;
  std::vector<std::thread> threads_;
};

namespace {

thread_local ThreadPool* idle_pool = nullptr;

}  // namespace

PoolScope::PoolScope() {
  if (idle_pool) return;
  pool_ = std::make_unique<ThreadPool>();
  idle_pool = pool_.get();
}

PoolScope::~PoolScope() {
  if (pool_) idle_pool = nullptr;
}

void parallel_for(std::size_t count, std::size_t grain, std::size_t threads,
                  const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t runs = divide_up(count, grain);
  std::atomic<std::size_t> next_run = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_run = runs;

  std::atomic<bool> is_cancelled = false;
  const auto keep_failure = [&](std::size_t run) {
    next_run = runs;
    const std::scoped_lock lock(failure_mutex);
    if (run < failed_run) {
      failed_run = run;
      failure = std::current_exception();
    }
  };
  const auto take_runs = [&] {
    for (std::size_t run = next_run++; run < runs; run = next_run++) {
      try {
        Interruption::check();
        work(run * grain, std::min(count, (run + 1) * grain));
      } catch (const Cancelled&) {
        is_cancelled = true;
        keep_failure(run);
      } catch (...) {
        keep_failure(run);
      }
    }
  };

  if (runs > 1 && threads == 0) threads = usable_cores();
  if (runs <= 1 || threads == 1) {
    take_runs();
  } else {
    const PoolScope helpers;
    ThreadPool* const pool =
        std::exchange(idle_pool, nullptr);  // A loop inside `work` needs another.
    // Only the caller can hear of a cancellation, so it passes that on to a helper in a long run.
    const auto join_in = [&, caller = std::this_thread::get_id()] {
      std::optional<Interruption> passed_on;
      if (std::this_thread::get_id() != caller) passed_on.emplace([&] { return !is_cancelled; });
      take_runs();
    };
    pool->run(std::cref(join_in), std::min(runs, threads) - 1);
    idle_pool = pool;
  }
  if (failure) std::rethrow_exception(failure);
}

std::size_t grain_for(std::size_t operations_per_item) {
  constexpr std::size_t operations_per_run = 200'000;
  return divide_up(operations_per_run, std::max<std::size_t>(operations_per_item, 1));
}

}  // namespace tessom
