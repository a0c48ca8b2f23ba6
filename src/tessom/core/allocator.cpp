#include "tessom/core/allocator.h"

#include "tessom/core/os/process.h"

namespace tessom {
namespace {

constexpr std::size_t least_aligned_bytes = 4096;
constexpr std::align_val_t cache_line{64};

}  // namespace

void* allocate_numbers(std::size_t bytes) {
  if (bytes < least_aligned_bytes) return ::operator new(bytes);
  void* const first = ::operator new(bytes, cache_line);
  os::ask_for_huge_pages(first, bytes);
  return first;
}

void free_numbers(void* first, std::size_t bytes) noexcept {
  if (bytes < least_aligned_bytes) {
    ::operator delete(first);
  } else {
    ::operator delete(first, cache_line);
  }
}

}  // namespace tessom
