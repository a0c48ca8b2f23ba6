#include "tessom/geo/mesh.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_set>
#include <utility>

namespace tessom::geo {

Mesh::Mesh(Surface surface, const std::vector<Ring>& rings) : Triangulation(surface, rings) {
  number_waters(find_land());
  find_corners();
}

// Each ring that is crossed changes land to water or back. The globe has no outside to start from,
// so the rings' direction settles which is which.
std::vector<bool> Mesh::find_land() const {
  std::vector<bool> land(edges() / 3);
  std::vector<bool> reached(land.size());
  std::int64_t votes = 0;
  reached[0] = true;
  for (std::vector<Index> open = {0}; !open.empty();) {
    const Index triangle = open.back();
    open.pop_back();
    for (Index edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      votes += land[triangle] ? winding(edge) : 0;
      const Index beyond = twin(edge) / 3;
      if (reached[beyond]) continue;
      reached[beyond] = true;
      land[beyond] = land[triangle] != (winding(edge) % 2 != 0);
      open.push_back(beyond);
    }
  }
  if (votes < 0) land.flip();
  if (back() != none) land[back()] = true;
  return land;
}

void Mesh::number_waters(const std::vector<bool>& land) {
  water_.assign(land.size(), none);
  std::vector<Index> slivers;
  Index count = 0;
  for (Index seed = 0; seed < land.size(); ++seed) {
    if (land[seed] || water_[seed] != none) continue;
    water_[seed] = count;
    std::vector<Index> found = {seed};
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (Index edge = 3 * found[i]; edge < 3 * found[i] + 3; ++edge) {
        const Index beyond = twin(edge) / 3;
        if (is_wall(edge) || water_[beyond] != none) continue;
        water_[beyond] = count;
        found.push_back(beyond);
      }
    }
    ++count;
    // Three edges that cross in one point can leave a lake the size of a rounding error.
    if (std::all_of(found.begin(), found.end(), [&](Index at) { return is_sliver(at); })) {
      slivers.insert(slivers.end(), found.begin(), found.end());
    }
  }
  for (const Index triangle : slivers) water_[triangle] = none;
}

bool Mesh::is_sliver(Index triangle) const {
  const Vec& a = point(start(3 * triangle));
  const Vec& b = point(start(3 * triangle + 1));
  const Vec& c = point(start(3 * triangle + 2));
  const double size = surface().round() ? 1 : std::abs(a.x) + std::abs(a.y);
  return leftness(a, b, c) < 1e-13 * size * (norm(b - a) + norm(c - a));
}

void Mesh::find_corners() {
  corners_.resize(vertices());
  for (Index first = 0; first < edges(); ++first) {
    if (!is_wall(first) || water(first / 3) == none) continue;
    Index last = turned(first);
    while (!is_wall(last)) last = turned(last);
    if (last == first || side(point(start(first)), point(end(first)), point(end(last))) < 0) {
      corners_[start(first)] = {first, end(last)};
    }
  }
}

// Turns clockwise round the edge's start as far as a wall, or all the way.
Index Mesh::first_of_fan(Index edge) const {
  Index first = edge;
  while (!is_wall(first)) {
    first = next(twin(first));
    if (first == edge) break;
  }
  return first;
}

std::vector<Site> Mesh::sites_at(const Vec& at, Index near_edge) const {
  const Location location = locate(at, near_edge);
  std::vector<Index> sides = {location.edge};
  if (location.on == Location::On::edge && is_wall(location.edge)) {
    sides.push_back(twin(location.edge));
  } else if (location.on == Location::On::vertex) {
    sides = {first_of_fan(location.edge)};
    for (Index edge = turned(sides[0]); edge != sides[0]; edge = turned(edge)) {
      if (is_wall(edge)) sides.push_back(edge);
    }
  }
  std::sort(sides.begin(), sides.end());
  std::vector<Site> sites;
  for (const Index edge : sides) {
    if (water(edge / 3) != none) sites.push_back({at, {edge, location.on}});
  }
  return sites;
}

void Mesh::triangles_at(const Site& site, std::vector<Index>& triangles) const {
  const Index edge = site.location.edge;
  triangles.clear();
  if (site.location.on != Location::On::vertex) {
    triangles.push_back(edge / 3);
    const bool is_shared = site.location.on == Location::On::edge && !is_wall(edge);
    if (is_shared) triangles.push_back(twin(edge) / 3);
    return;
  }
  const Index first = first_of_fan(edge);
  Index spoke = first;
  do {
    triangles.push_back(spoke / 3);
    spoke = turned(spoke);
  } while (spoke != first && !is_wall(spoke));
}

Index Mesh::nearest_coast(const Site& site, double limit) const {
  using Candidate = std::pair<double, Index>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  std::unordered_set<Index> entered;
  const auto enter = [&](Index triangle) {
    if (!entered.insert(triangle).second) return;
    for (Index edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      const Vec foot = surface().foot(point(start(edge)), point(end(edge)), site.at);
      const double chord = norm(foot - site.at);
      if (chord <= limit) candidates.emplace(chord, edge);
    }
  };
  enter(site.triangle());
  while (!candidates.empty()) {
    const Index edge = candidates.top().second;
    candidates.pop();
    if (is_wall(edge) && water(edge / 3) != none) return edge;
    if (is_wall(edge) && water(twin(edge) / 3) != none) return twin(edge);
    enter(twin(edge) / 3);
  }
  return none;
}

// Follows the line moved aside by a hair, so that a vertex on it counts as left if `tie`.
[[gnu::flatten, gnu::noinline]] bool Mesh::walks_to(Index triangle, const Vec& from, const Site& to,
                                                    bool tie) const {
  if (triangle == to.triangle()) return true;
  const Line line(from, to.at);
  const auto is_left = [&](Index vertex) { return line.has_on_left(point(vertex), tie); };
  const bool is_inside = to.location.on == Location::On::face;
  std::vector<Index> goals;
  if (!is_inside) triangles_at(to, goals);
  const auto is_goal = [&](Index reached) {
    return reached == to.triangle() || std::count(goals.begin(), goals.end(), reached) > 0;
  };
  if (is_goal(triangle)) return true;

  Index exit = 3 * triangle;
  while (is_left(start(exit)) || !is_left(end(exit))) {
    if (++exit == 3 * triangle + 3) return false;
  }
  while (!is_wall(exit)) {
    // Only a goal on a wall can be passed without being met.
    if (!is_inside && side(to.at, point(start(exit)), point(end(exit))) >= 0) return false;
    const Index entry = twin(exit);
    if (is_goal(entry / 3)) return true;
    exit = is_left(start(previous(entry))) ? next(entry) : previous(entry);
  }
  return false;
}

bool Mesh::sees(const Site& from, const Site& to) const {
  if (from.location.on == Location::On::face && to.location.on == Location::On::face) {
    // Any vertex on this line that stops one tie and not the other is a corner.
    return walks_to(from.triangle(), from.at, to, true);
  }
  std::vector<Index> triangles;
  triangles_at(from, triangles);
  return std::any_of(triangles.begin(), triangles.end(), [&](Index triangle) {
    return walks_to(triangle, from.at, to, true) || walks_to(triangle, from.at, to, false);
  });
}

[[gnu::flatten]] std::optional<Bend> Mesh::bend_at(Index vertex, const Vec& from) const {
  const Corner& corner = corners_[vertex];
  if (corner.first_edge == none) return {};
  const int first = side(from, point(vertex), point(end(corner.first_edge)));
  const int last = side(from, point(vertex), point(corner.last_vertex));
  if (first * last >= 0) return first + last < 0 ? Bend::right : Bend::left;
  const Vec heading = point(vertex) - from;
  for (const Bend bend : {Bend::right, Bend::left}) {
    const Vec wall = point(wall_end(vertex, bend)) - point(vertex);
    const double aside = dot(point(vertex), cross(heading, wall));
    if (aside * aside < 1e-8 * square(heading) * square(wall) && dot(heading, wall) > 0) {
      return bend;
    }
  }
  return {};
}

void Mesh::look_around(const Site& site, View& view) const {
  view.vertices.clear();
  std::vector<Index> triangles;
  triangles_at(site, triangles);
  std::vector<Window> windows;
  for (const Index triangle : triangles) {
    for (Index edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
      if (side(site.at, point(start(edge)), point(end(edge))) <= 0) continue;
      view.vertices.insert(view.vertices.end(), {start(edge), end(edge)});
      windows.push_back({edge, {start(edge), end(edge)}});
    }
  }
  expand(site.at, windows, false, view);
}

// The directions lie between one of the corner's walls and the other one's continuation.
void Mesh::look_past(Index corner, Bend bend, View& view) const {
  view.vertices.clear();
  view.patches.clear();
  const Vec& eye = point(corner);
  const Index first_edge = corners_[corner].first_edge;
  const bool is_right = bend == Bend::right;
  const Index own_wall = wall_end(corner, bend);
  const Index other_wall = wall_end(corner, is_right ? Bend::left : Bend::right);
  const auto room = [&](Index vertex) {
    return side(eye, point(other_wall), point(vertex)) * (is_right ? 1 : -1);
  };

  std::vector<Window> windows;
  Index spoke = first_edge;
  do {
    const Index opposite = next(spoke);
    const Index inner = is_right ? start(opposite) : end(opposite);
    Index outer = is_right ? end(opposite) : start(opposite);
    if (inner == own_wall || room(inner) > 0) {
      view.vertices.push_back(inner);
      if (room(outer) == 0) view.vertices.push_back(outer);
      if (room(outer) < 0) outer = other_wall | Cone::away;
      windows.push_back({opposite, is_right ? Cone{inner, outer} : Cone{outer, inner}});
      view.patches.push_back({spoke / 3, windows.back().cone});
    }
    spoke = turned(spoke);
  } while (!is_wall(spoke));
  expand(eye, windows, true, view);
}

void Mesh::expand(const Vec& eye, std::vector<Window>& windows, bool keep_patches,
                  View& view) const {
  view.ends.clear();
  while (!windows.empty()) {
    const Window window = windows.back();
    windows.pop_back();
    view.ends.push_back(follow(eye, window, windows, keep_patches, view));
  }
}

// Returns where sight stops. If a vertex splits the cone, the right part is left in `windows`.
// A cone of no width goes no further. That shuts a point of contact, and loses no path: a line
// that grazes corners on both hands is found from one corner to the next.
[[gnu::flatten]] Mesh::Window Mesh::follow(const Vec& eye, Window window,
                                           std::vector<Window>& windows, bool keep_patches,
                                           View& view) const {
  const auto line_of = [&](Index ray) {
    const Line line(eye, point(ray & ~Cone::away));
    return (ray & Cone::away) == 0 ? line : line.reversed();
  };
  Index exit = window.edge;
  Cone cone = window.cone;
  Line right = line_of(cone.right);
  const Line left = line_of(cone.left);
  // Past the far side of the globe a window is seen from behind.
  bool is_far = surface().round();
  while (!is_wall(exit) && !(is_far && side(eye, point(start(exit)), point(end(exit))) <= 0)) {
    const Index entry = twin(exit);
    if (keep_patches) view.patches.push_back({entry / 3, cone});
    const Index apex = start(previous(entry));
    const auto height = [&](Index vertex) { return dot(eye, point(vertex)); };
    is_far =
        surface().round() &&
        (height(apex) <= 0 || (is_far && std::min(height(start(exit)), height(end(exit))) <= 0));
    const int from_right = right.side_of(point(apex));
    const int from_left = left.side_of(point(apex));
    if (from_right >= 0 && from_left <= 0) view.vertices.push_back(apex);
    if (from_right <= 0 && from_left >= 0) break;
    if (from_right > 0 && from_left < 0) {
      windows.push_back({next(entry), {cone.right, apex}});
      cone.right = apex;
      right = line_of(apex);
    }
    exit = from_left < 0 ? previous(entry) : next(entry);
  }
  return {exit, cone};
}

}  // namespace tessom::geo
