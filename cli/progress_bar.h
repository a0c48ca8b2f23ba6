// A bar on standard error, if that is a terminal. It is wiped when the work ends.
#pragma once

#include <chrono>
#include <string>

#include "tessom/core/progress.h"

namespace tessom::cli {

class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  Progress callback();

 private:
  using Clock = std::chrono::steady_clock;

  void draw(double share);

  std::string label_;
  Clock::time_point started_;
  Clock::time_point drawn_;
  bool is_drawn_ = false;
  std::size_t widest_ = 0;
};

}  // namespace tessom::cli
