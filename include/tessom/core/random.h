// Seeded random numbers that mean the same with every standard library, whose own distributions
// and shuffle differ between vendors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace tessom {

// SplitMix64's finish (Steele, Lea and Flood 2014).
constexpr std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31U;
}

// Random bits as a number in [0, 1).
constexpr double uniform_from(std::uint64_t bits) {
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // In [0, 1).
  double uniform() { return uniform_from(engine_()); }

  // In [0, bound). The bias is below bound / 2^64.
  std::size_t below(std::size_t bound) { return engine_() % bound; }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tessom
