// A constrained Delaunay triangulation of the whole plane or globe, built by edge flips (Lawson
// 1977; Sloan 1993). Every decision that keeps it valid is exact.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "tessom/geo/surface.h"

namespace tessom::geo {

using Index = std::uint32_t;
inline constexpr Index none = std::numeric_limits<Index>::max();

// Triangle t has the edges 3t, 3t + 1 and 3t + 2, anticlockwise, and lies to their left.
inline Index next(Index edge) {
  return edge % 3 == 2 ? edge - 2 : edge + 1;
}
inline Index previous(Index edge) {
  return edge % 3 == 0 ? edge + 2 : edge - 1;
}

// Where a point is: inside the triangle of `edge`, on `edge`, or at its start.
struct Location {
  enum class On : std::uint8_t { face, edge, vertex };
  Index edge = none;
  On on = On::face;
};

class Triangulation {
 public:
  // Each edge of `rings` becomes a wall. They must be closed, and short if on the globe.
  Triangulation(Surface surface, const std::vector<Ring>& rings);

  const Surface& surface() const { return surface_; }
  Index vertices() const { return static_cast<Index>(points_.size()); }
  Index edges() const { return static_cast<Index>(edges_.size()); }

  const Vec& point(Index vertex) const { return points_[vertex]; }
  Place place(Index vertex) const { return places_[vertex]; }  // As given, with no rounding.

  Index start(Index edge) const { return edges_[edge].start; }
  Index end(Index edge) const { return start(next(edge)); }
  Index twin(Index edge) const { return edges_[edge].twin; }
  bool is_wall(Index edge) const { return edges_[edge].wall; }

  // How many more rings run along the edge than against it.
  int winding(Index edge) const { return edges_[edge].winding; }

  // The next edge out of the same vertex, anticlockwise.
  Index turned(Index edge) const { return twin(previous(edge)); }

  // The plane is closed by one triangle on the back of its frame. It is none on the globe.
  Index back() const { return surface_.round() ? none : 0; }

  // Walks from the triangle of `edge`, or from a vertex near the point if that is none.
  Location locate(const Vec& at, Index edge = none) const;

 private:
  struct Edge {
    Index start = none;
    Index twin = none;
    std::int16_t winding = 0;
    bool wall = false;
  };
  struct Wall {
    Index from;
    Index to;
    int winding;
  };
  struct Landmark {
    Vec at;
    Index vertex;
    Index axis;
  };

  void make_frame();
  std::vector<Index> insert_all(const std::vector<Place>& places);
  void sort_landmarks(std::size_t first, std::size_t last);
  Index vertex_near(const Vec& at) const;
  Index insert(const Vec& at, Place place, Index near_edge);
  void attach(Index edge, const Edge& like);
  void pair(Index edge, Index start, Index other, Index other_start);
  bool can_flip(Index edge) const;
  bool should_flip(Index edge) const;
  void flip(Index edge);
  void restore_delaunay(std::vector<Index>& suspects);
  Index edge_between(Index from, Index to) const;
  Index edge_towards(Index from, Index to) const;
  void raise(const Wall& wall);
  void take_down(Index edge, Index by_way_of);
  void meet(const Wall& wall, Index crossed);
  void clear_way(Index from, Index to, std::vector<std::array<Index, 2>> crossed);

  Surface surface_;
  std::vector<Vec> points_;
  std::vector<Place> places_;
  std::vector<Index> leaving_;  // An edge out of each vertex.
  std::vector<Edge> edges_;
  std::vector<Landmark> landmarks_;  // A k-d tree: the middle of a range splits it.
  std::vector<Wall> to_raise_;
};

}  // namespace tessom::geo
