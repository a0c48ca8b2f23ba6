// Memory for large arrays of numbers.
#pragma once

#include <cstddef>
#include <new>

namespace tessom {

// Unless it is small, it starts on a cache line. If it is large, it asks for huge pages, since the
// first touch of each small one costs more than filling it.
void* allocate_numbers(std::size_t bytes);
void free_numbers(void* first, std::size_t bytes) noexcept;

// It leaves a number as it is unless a value is given.
template <class Number>
struct NumberAllocator {
  using value_type = Number;

  NumberAllocator() = default;
  template <class Other>
  explicit NumberAllocator(const NumberAllocator<Other>& /*other*/) {}

  Number* allocate(std::size_t count) {
    return static_cast<Number*>(allocate_numbers(count * sizeof(Number)));
  }
  void deallocate(Number* first, std::size_t count) { free_numbers(first, count * sizeof(Number)); }
  void construct(Number* place) { ::new (place) Number; }

  bool operator==(const NumberAllocator&) const = default;
};

}  // namespace tessom
