// Prototypes laid out for the online rule, where one row meets every unit: each lane of a vector
// holds one unit.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "tessom/core/matrix.h"
#include "tessom/core/unit.h"
#include "tessom/search/metric.h"

namespace tessom {

// The best of some units. The least of these is the winner.
struct BestUnit {
  float score = std::numeric_limits<float>::infinity();
  Unit unit = no_unit;

  bool operator<(const BestUnit& other) const {
    return score < other.score || (score == other.score && unit < other.unit);
  }
};

class MovingPrototypes {
 public:
  static constexpr std::size_t block_units = 64;

  // One column of one block of units.
  struct alignas(64) Strip {
    std::array<float, block_units> of_unit;
  };

  // The arguments of move(), for whole blocks of units.
  struct Move {
    std::span<const float> row;
    std::size_t first_unit = 0;
    std::span<const float> fractions;
  };

  // What a kernel sees of a part: `count` of the map's blocks, `stride` apart.
  struct Blocks {
    Strip* strips;
    std::size_t count;
    std::size_t first;
    std::size_t stride;
    std::size_t units;  // Of the whole map.
    bool go_backwards;
  };

  // The blocks are dealt out in turn to `parts`, so that any neighbourhood has some of each.
  MovingPrototypes(const Prototypes& start, Metric metric, std::size_t parts = 1);

  Metric metric() const { return metric_; }
  std::size_t parts() const { return parts_.size(); }
  std::size_t part_of(std::size_t block) const { return block % parts(); }

  // The row must have something known.
  Unit winner(std::span<const float> row) const;

  // w += fraction·(x - w) in the row's known columns, for the units from `first_unit` on.
  void move(std::span<const float> row, std::size_t first_unit, std::span<const double> fractions);

  // Moves one part's units and finds the best of them for the next row, reading each only once.
  // Threads may call it at once for different parts.
  BestUnit move_and_search(std::size_t part, const Move& move, std::span<const float> next_row);

  Prototypes prototypes() const;

 private:
  struct alignas(128) Part {
    std::vector<Strip> strips;  // Block by block, then column by column.
    std::size_t blocks = 0;
    bool goes_backwards = false;
  };

  template <class Self>
  static auto* strips_of(Self& self, std::size_t block) {
    return self.parts_[self.part_of(block)].strips.data() + block / self.parts() * self.columns_;
  }
  BestUnit sweep(std::size_t part, const Move& move, std::span<const float> row) const;

  std::size_t units_;
  std::size_t columns_;
  Metric metric_;
  std::vector<Part> parts_;
};

}  // namespace tessom
