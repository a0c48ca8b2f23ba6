// The regular lattices.
#pragma once

#include <cstddef>

#include "tessom/lattice/lattice.h"

namespace tessom {

Lattice grid(Shape shape);

inline Lattice hexagonal(std::size_t columns, std::size_t rows, Wrap wrap = Wrap::none) {
  return grid({LatticeKind::hexagonal, {columns, rows, 1}, wrap});
}
inline Lattice square(std::size_t columns, std::size_t rows, Wrap wrap = Wrap::none) {
  return grid({LatticeKind::square, {columns, rows, 1}, wrap});
}
inline Lattice triangular(std::size_t columns, std::size_t rows, Wrap wrap = Wrap::none) {
  return grid({LatticeKind::triangular, {columns, rows, 1}, wrap});
}
inline Lattice cairo(std::size_t columns, std::size_t rows, Wrap wrap = Wrap::none) {
  return grid({LatticeKind::cairo, {columns, rows, 1}, wrap});
}
inline Lattice prismatic(std::size_t columns, std::size_t rows, Wrap wrap = Wrap::none) {
  return grid({LatticeKind::prismatic, {columns, rows, 1}, wrap});
}
inline Lattice chain(std::size_t units) {
  return grid({LatticeKind::chain, {units, 1, 1}, Wrap::none});
}
inline Lattice ring(std::size_t units) {
  return grid({LatticeKind::ring, {units, 1, 1}, Wrap::cylinder});
}
inline Lattice cubic(std::size_t columns, std::size_t rows, std::size_t layers,
                     Wrap wrap = Wrap::none) {
  return grid({LatticeKind::cubic, {columns, rows, layers}, wrap});
}

}  // namespace tessom
