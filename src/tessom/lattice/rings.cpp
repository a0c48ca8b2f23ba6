#include "tessom/lattice/rings.h"

namespace tessom {

Rings::Rings(const Lattice& lattice)
    : lattice_(&lattice), units_(lattice.units()), places_(lattice.units()) {}

void Rings::find(std::span<const Unit> starts, double reach) {
  for (const Unit unit : units()) places_[unit] = 0;
  ends_.resize(1);
  std::uint32_t count = 0;
  const auto visit = [&](Unit unit) {
    if (places_[unit] != 0) return;
    units_[count++] = unit;
    places_[unit] = count;
  };
  for (const Unit start : starts) visit(start);
  while (count > ends_.back()) {
    ends_.push_back(count);
    if (static_cast<double>(size()) > reach) return;
    for (const Unit unit : (*this)[size() - 1]) {
      for (const Unit neighbour : lattice_->neighbours(unit)) visit(neighbour);
    }
  }
}

}  // namespace tessom
