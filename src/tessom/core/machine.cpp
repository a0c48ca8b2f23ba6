#include "tessom/core/machine.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "tessom/core/control_group.h"
#include "tessom/core/fail.h"
#include "tessom/core/os/process.h"
#include "tessom/core/text.h"

namespace tessom {

std::size_t allowed_cores() {
  static const std::size_t cores = std::min<std::size_t>(
      std::max(1U, std::thread::hardware_concurrency()), control_group_limits().cores);
  return cores;
}

std::size_t usable_cores() {
  return std::min(os::assigned_cores().value_or(SIZE_MAX), allowed_cores());
}

void require_memory(double bytes, std::string_view job) {
  const auto installed = static_cast<double>(usable_memory());
  if (bytes > installed) {
    fail("{} needs {:.1f} GB of memory, and the limit on this machine is {:.1f} GB", job,
         bytes / 1e9, installed / 1e9);
  }
}

std::size_t usable_memory() {
  static const std::size_t usable = std::min(os::installed_memory(), control_group_limits().memory);
  return usable;
}

std::size_t default_memory() {
  return usable_memory() / 4 * 3;
}

std::size_t parse_memory(std::string_view text) {
  std::string number = folded(text);
  if (number.ends_with('b')) number.resize(number.size() - (number.ends_with("ib") ? 2 : 1));
  const std::size_t unit = std::string_view("kmgt").find(number.empty() ? ' ' : number.back());
  const int power = unit == std::string_view::npos ? 0 : static_cast<int>(unit) + 1;
  if (power > 0) number.pop_back();
  const double bytes = std::ldexp(parse_number(trimmed(number)).value_or(0), 10 * power);
  if (!(bytes >= 0x1p16 && bytes <= 0x1p60)) {
    fail("⟦memory⟧ cannot be {}; give a size of 64K or more, such as 256M or 2G", quote(text));
  }
  return static_cast<std::size_t>(bytes);
}

std::string memory_text(double bytes) {
  if (bytes < 0x1p20) return fmt::format("{:.0f}K", std::ceil(bytes / 0x1p10));
  if (bytes < 0x1p30) return fmt::format("{:.0f}M", std::ceil(bytes / 0x1p20));
  return fmt::format("{}G", std::ceil(bytes / 0x1p30 * 10) / 10);
}

}  // namespace tessom
