// Budgets of memory, in bytes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tessom {

// The machine's memory, or the limit of a container or a batch job where that is less.
std::size_t usable_memory();

// Three quarters of that.
std::size_t default_memory();

// From and to "256M", "1.5G" and so on, in powers of 1,024. The text is rounded up.
std::size_t parse_memory(std::string_view text);
std::string memory_text(double bytes);

}  // namespace tessom
