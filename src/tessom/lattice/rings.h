// A breadth-first search that can be repeated cheaply. Ring n has the units that are n links from
// the nearest start.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tessom/lattice/lattice.h"

namespace tessom {

class Rings {
 public:
  explicit Rings(const Lattice& lattice);

  void find(std::span<const Unit> starts, double reach);

  std::size_t size() const { return ends_.size() - 1; }
  std::span<const Unit> operator[](std::size_t ring) const {
    return {units_.data() + ends_[ring], units_.data() + ends_[ring + 1]};
  }

  // Ring after ring, beginning with the starts in their order.
  std::span<const Unit> units() const { return {units_.data(), ends_.back()}; }

  // Its place among those, from 1. It is 0 for a unit beyond reach.
  std::uint32_t place_of(Unit unit) const { return places_[unit]; }

 private:
  const Lattice* lattice_;
  std::vector<Unit> units_;
  std::vector<std::uint32_t> places_;
  std::vector<std::size_t> ends_ = {0};
};

}  // namespace tessom
