// How a long job reports, and how it is stopped.
#pragma once

#include <functional>

#include "tessom/core/error.h"

namespace tessom {

// Called on the caller's thread with the share done, from 0 to 1. Return false to cancel.
using Progress = std::function<bool(double share)>;

class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

// While this lives, any job on its thread asks `goes_on` now and then, and is cancelled on false.
class Interruption {
 public:
  explicit Interruption(std::function<bool()> goes_on);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  // Throws Cancelled if this thread's job is to stop.
  static void check();

 private:
  std::function<bool()> goes_on_;
  const Interruption* outer_;
};

inline void report(const Progress& progress, double share) {
  Interruption::check();
  if (progress && !progress(share)) throw Cancelled();
}

}  // namespace tessom
