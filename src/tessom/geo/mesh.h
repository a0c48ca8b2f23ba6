// The triangles sorted into land and waters, and what can be seen across them. "Land" is whatever
// is forbidden. Sight lines are followed by triangular expansion (Bungiu et al. 2014).
#pragma once

#include <optional>
#include <vector>

#include "tessom/geo/triangulation.h"

namespace tessom::geo {

// A point with its location. Where coasts touch in it, the location also says which side it is on.
struct Site {
  Vec at;
  Location location;

  Index triangle() const { return location.edge / 3; }
};

// A vertex where the water spans more than a half turn: the only kind that a path bends at.
struct Corner {
  Index first_edge = none;   // The wall from which the water lies anticlockwise,
  Index last_vertex = none;  // and the far end of the wall where it stops.
};

// Which way a path bends at a corner, and so on which hand the land is.
enum class Bend : std::uint8_t { right, left };

// The directions anticlockwise from one ray to another, ends included. A ray points at a vertex,
// or away from it if the vertex has the `away` bit.
struct Cone {
  static constexpr Index away = Index{1} << 31U;
  Index right;
  Index left;
};

// All that is in sight of a point. A vertex may be listed twice.
struct View {
  struct Patch {
    Index triangle;
    Cone cone;
  };
  struct Window {
    Index edge;
    Cone cone;
  };
  std::vector<Index> vertices;
  std::vector<Patch> patches;
  std::vector<Window> ends;  // Where sight stops: at a wall, or past the far side of the globe.
};

class Mesh : public Triangulation {
 public:
  // The land is to the left of the rings.
  Mesh(Surface surface, const std::vector<Ring>& rings);

  // A number shared by the triangles that connect, or none on land.
  Index water(Index triangle) const { return water_[triangle]; }

  // A site for each stretch of water that touches the point: none on land, and seldom two.
  std::vector<Site> sites_at(const Vec& at, Index near_edge = none) const;

  // The triangles that touch the site, on its side of any wall.
  void triangles_at(const Site& site, std::vector<Index>& triangles) const;

  // The nearest wall with water on its left, if one is within the chord `limit`.
  Index nearest_coast(const Site& site, double limit) const;

  // Whether the straight way is open. One that grazes corners on both hands may be missed.
  bool sees(const Site& from, const Site& to) const;

  bool is_corner(Index vertex) const { return corners_[vertex].first_edge != none; }

  // The far end of the corner's wall that such a bend turns towards.
  Index wall_end(Index corner, Bend bend) const {
    return bend == Bend::right ? end(corners_[corner].first_edge) : corners_[corner].last_vertex;
  }

  // How a path from `from` could bend at the vertex, if at all. A heading that is nearly along a
  // wall counts, since a point that rounding has put beside the line may need the bend.
  std::optional<Bend> bend_at(Index vertex, const Vec& from) const;

  // Leaves out the patches.
  void look_around(const Site& site, View& view) const;

  // Looks in the directions in which a path can leave the corner after such a bend.
  void look_past(Index corner, Bend bend, View& view) const;

  int side_of(const Vec& eye, Index ray, const Vec& at) const {
    const int where = side(eye, point(ray & ~Cone::away), at);
    return (ray & Cone::away) == 0 ? where : -where;
  }

 private:
  using Window = View::Window;

  std::vector<bool> find_land() const;
  void number_waters(const std::vector<bool>& land);
  bool is_sliver(Index triangle) const;
  void find_corners();
  Index first_of_fan(Index edge) const;
  bool walks_to(Index triangle, const Vec& from, const Site& to, bool tie) const;
  void expand(const Vec& eye, std::vector<Window>& windows, bool keep_patches, View& view) const;
  Window follow(const Vec& eye, Window window, std::vector<Window>& windows, bool keep_patches,
                View& view) const;

  std::vector<Index> water_;
  std::vector<Corner> corners_;
};

}  // namespace tessom::geo
