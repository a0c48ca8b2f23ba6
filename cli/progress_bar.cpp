#include "progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace tessom::cli {

ProgressBar::~ProgressBar() {
  if (is_drawn_) std::fputs("\r\x1b[K", stderr);
}

Progress ProgressBar::callback() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](double share) {
    draw(share);
    return true;
  };
}

void ProgressBar::draw(double share) {
  constexpr std::size_t width = 30;
  const Clock::time_point now = Clock::now();
  if (is_drawn_ && now - drawn_ < std::chrono::milliseconds(100)) return;
  if (!is_drawn_) started_ = now;
  drawn_ = now;
  is_drawn_ = true;
  const double taken = std::chrono::duration<double>(now - started_).count();
  const bool can_tell = taken > 1 && share > 0;
  const std::string bar =
      fmt::format("\r{} [{:.<{}}] {:3.0f}%{}\x1b[K", label_,
                  std::string(static_cast<std::size_t>(share * width), '#'), width, 100 * share,
                  can_tell ? fmt::format(", {:.0f} s left", taken / share - taken) : "");
  std::fputs(bar.c_str(), stderr);
}

}  // namespace tessom::cli
