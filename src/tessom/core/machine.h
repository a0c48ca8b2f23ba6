// What this machine has to offer.
#pragma once

#include <cstddef>
#include <string_view>

namespace tessom {

// The machine's cores, or a container's quota where that is less.
std::size_t allowed_cores();
// Those of them that this process may run on.
std::size_t usable_cores();

// Refuses at once a job that could only end in swapping or a kill.
void require_memory(double bytes, std::string_view job);

}  // namespace tessom
