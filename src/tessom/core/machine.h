// What this machine has to offer: cores, and memory in bytes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tessom {

// The machine's cores, or a container's quota where that is less.
std::size_t allowed_cores();
// Those of them that this process may run on.
std::size_t usable_cores();

// Refuses at once a job that could only end in swapping or a kill.
void require_memory(double bytes, std::string_view job);

// The machine's memory, or the limit of a container or a batch job where that is less.
std::size_t usable_memory();

// Three quarters of that.
std::size_t default_memory();

// From and to "256M", "1.5G" and so on, in powers of 1,024. The text is rounded up.
std::size_t parse_memory(std::string_view text);
std::string memory_text(double bytes);

}  // namespace tessom
