// The corners' views, filed under the triangles that they reach. They tell a moving point which
// corners it can see, where looking round after every move would be far too slow.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tessom/geo/ground.h"
#include "tessom/geo/tangents.h"

namespace tessom::geo {

// The view from a passage into a triangle, or into a cell of one.
struct Beam {
  Passage passage;
  Turns turns;
  Cone cone;  // With no rays if it covers the whole cell.
};

// A rectangle in a triangle's own flat coordinates.
struct Rectangle {
  std::array<double, 2> least = {-endless, -endless};
  std::array<double, 2> most = {endless, endless};
};

// A moving point, and the last way that was found from it.
struct Traveller : Mover {
  Way way = {};
  // The cell that it was last in.
  Index triangle = none;
  Index cell = none;
  Rectangle bounds = {};
};

class Beams {
 public:
  // Prepares all of `tangents`, and borrows it. No path arrives at a passage at a greater turn than
  // `widest` gives, and in the plane none leaves `extent`. There is no result if the beams need
  // more bytes than `budget`.
  static std::optional<Beams> of(Tangents& tangents, std::span<const Turn> widest,
                                 const Disc& extent, std::size_t budget, std::size_t threads);

  // A beam in which the path to a traveller may be taut.
  struct Candidate {
    const Beam* beam;
    double bound;  // No way by the beam is shorter.
  };

  static constexpr std::size_t most_travellers = 32;

  // Sets each one's shortest way to the source by a beam in its triangle.
  void find_ways(const Source& source, std::span<Traveller* const> travellers,
                 std::vector<Candidate>& scratch) const;

  // Halves the cell round a traveller, if that leaves it fewer beams.
  void refine(Traveller traveller);

 private:
  // Flat coordinates for a triangle, in which straight ways are straight, and its bounds in them.
  struct Frame {
    std::array<double, 2> flat(const Vec& at) const {
      const double scale = 1 / dot(at, up);
      const Vec offset = at - compass.eye;
      return {dot(offset, compass.ahead) * scale, dot(offset, compass.left) * scale};
    }

    Compass compass;
    Vec up;
    Rectangle bounds;
  };
  // A triangle, or a half of a cell.
  struct Cell {
    std::vector<Beam> beams;
    double cut = 0;
    Index halves = 0;    // The first of the two, or 0.
    Index frame = none;  // Of its triangle.
    std::uint8_t axis = 0;
    bool is_final = false;
  };

  struct Ranking {
    std::size_t likeliest;
    double bound_on_others;
  };

  Beams(const Tangents& tangents, const Disc& extent);
  std::optional<Frame> frame_of(Index triangle) const;
  std::vector<Beam> beams_in(std::span<const Beam> beams, const Frame& frame,
                             const Rectangle& bounds) const;
  void find_cell(Traveller& traveller) const;
  Way way_by(const Source& source, const Beam& beam, const Vec& at) const;
  Ranking rank(const Source& source, std::span<Candidate> candidates, Vec at) const;
  Way shortest(const Source& source, std::span<Candidate> candidates, Ranking ranking,
               const Vec& at) const;

  const Tangents* tangents_;
  std::vector<Compass> walls_;  // For each passage.
  Disc extent_;
  std::size_t bytes_left_ = 0;
  std::vector<Cell> cells_;  // The triangles come first.
  std::vector<Frame> frames_;
};

}  // namespace tessom::geo
