#include "tessom/core/allocator.h"

#include <sys/mman.h>

#include <memory>

namespace tessom {
namespace {

constexpr std::size_t least_aligned_bytes = 4096;
constexpr std::align_val_t cache_line{64};

void ask_for_huge_pages([[maybe_unused]] void* first, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, first, bytes) != nullptr) {
    madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

void* allocate_numbers(std::size_t bytes) {
  if (bytes < least_aligned_bytes) return ::operator new(bytes);
  void* const first = ::operator new(bytes, cache_line);
  ask_for_huge_pages(first, bytes);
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
