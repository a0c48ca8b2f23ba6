#include "tessom/core/machine.h"

#include <sched.h>

#include <algorithm>
#include <thread>

#include "tessom/core/control_group.h"
#include "tessom/core/fail.h"
#include "tessom/core/memory.h"

namespace tessom {

std::size_t allowed_cores() {
  static const std::size_t cores = std::min<std::size_t>(
      std::max(1U, std::thread::hardware_concurrency()), control_group_limits().cores);
  return cores;
}

std::size_t usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;  // Narrower than the machine under taskset or a batch scheduler.
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return std::min(static_cast<std::size_t>(CPU_COUNT(&allowed)), allowed_cores());
  }
#endif
  return allowed_cores();
}

void require_memory(double bytes, std::string_view job) {
  const auto installed = static_cast<double>(usable_memory());
  if (bytes > installed) {
    fail("{} needs {:.1f} GB of memory, and the limit on this machine is {:.1f} GB", job,
         bytes / 1e9, installed / 1e9);
  }
}

}  // namespace tessom
