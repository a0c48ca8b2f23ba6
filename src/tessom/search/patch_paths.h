// Shortest paths on a lattice from all the units of a patch at once, with a lane for each. Paths
// from nearby starts take nearly the same course, so a few sweeps in the order of one breadth-first
// search settle them all.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "tessom/lattice/lattice.h"
#include "tessom/lattice/rings.h"

namespace tessom {

inline constexpr std::size_t most_path_starts = 32;

// The links of some units of a lattice, numbered from 1. Place 0 stands for all other units.
struct Subgraph {
  std::vector<std::size_t> ends;  // Of each place's neighbours.
  std::vector<std::uint32_t> neighbours;
  std::vector<std::uint16_t> is_stale;  // Whether a neighbour's paths have changed.
};

// For std::int16_t, which is the faster, or std::int32_t.
template <class Length>
class PatchPaths {
 public:
  static constexpr Length too_far = std::numeric_limits<Length>::max() - 1;

  struct alignas(64) Lengths {
    std::array<Length, most_path_starts> from_start;
  };

  explicit PatchPaths(const Lattice& lattice);

  // No length within the reach may be as great as `too_far`.
  void find(std::span<const Unit> starts, double reach);

  // Those within reach of any start.
  std::span<const Unit> units() const { return rings_.units(); }

  // In links. A length beyond the reach may be too long.
  const Lengths& lengths_to(Unit unit) const { return lengths_[rings_.place_of(unit)]; }

 private:
  void copy_links();

  const Lattice* lattice_;
  Rings rings_;
  Subgraph near_;
  std::vector<Lengths> lengths_;
};

}  // namespace tessom
