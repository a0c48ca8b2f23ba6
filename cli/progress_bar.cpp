#include "progress_bar.h"

#include <fmt/core.h>

#include <algorithm>

#include "tessom/core/os/file.h"
#include "tessom/core/os/process.h"

namespace tessom::cli {

ProgressBar::~ProgressBar() {
  if (is_drawn_) os::write_message(fmt::format("\r{:{}}\r", "", widest_));
}

Progress ProgressBar::callback() {
  if (!os::is_terminal(os::descriptor_of(os::Stream::error))) return {};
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
  const std::string bar = fmt::format(
      "{} [{:.<{}}] {:3.0f}%{}", label_, std::string(static_cast<std::size_t>(share * width), '#'),
      width, 100 * share, can_tell ? fmt::format(", {:.0f} s left", taken / share - taken) : "");
  // Spaces rub out the last bar, since a Windows console may show an escape sequence as text.
  widest_ = std::max(widest_, bar.size());
  os::write_message(fmt::format("\r{:{}}", bar, widest_));
}

}  // namespace tessom::cli
