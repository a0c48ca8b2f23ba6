#include "tessom/geo/triangulation.h"

#include <algorithm>
#include <array>
#include <deque>

#include "tessom/core/fail.h"

namespace tessom::geo {
namespace {

double coordinate(const Vec& at, Index axis) {
  return std::array{at.x, at.y, at.z}[axis];
}

}  // namespace

Triangulation::Triangulation(Surface surface, const std::vector<Ring>& rings) : surface_(surface) {
  std::vector<Place> places;
  for (const Ring& ring : rings) places.insert(places.end(), ring.begin(), ring.end());
  edges_.reserve(6 * places.size() + 12);
  make_frame();
  const std::vector<Index> vertex_of = insert_all(places);

  const std::size_t most_vertices = 2 * places.size() + 1000;
  std::size_t attempts_left = 100 * most_vertices;
  std::size_t first = 0;
  for (const Ring& ring : rings) {
    for (std::size_t i = first + 1; i < first + ring.size(); ++i) {
      to_raise_.push_back({vertex_of[i - 1], vertex_of[i], 1});
    }
    first += ring.size();
  }
  while (!to_raise_.empty()) {
    if (--attempts_left == 0 || points_.size() > most_vertices) {
      fail("the regions have too many edges that almost coincide; simplify them");
    }
    const Wall wall = to_raise_.back();
    to_raise_.pop_back();
    if (wall.from != wall.to) raise(wall);
  }
}

// A tetrahedron that is askew to every meridian, or the two sides of a triangle round the plane.
void Triangulation::make_frame() {
  constexpr double far = 100 * largest_coordinate;
  std::vector<Index> starts = {0, 2, 1, 0, 1, 2};
  points_ = {{-far, -0.9 * far, 1}, {1.1 * far, -0.8 * far, 1}, {0.13 * far, far, 1}};
  if (surface_.round()) {
    starts = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    points_ = {surface_.onto({1.03, 0.91, 1.07}), surface_.onto({0.97, -1.09, -1.01}),
               surface_.onto({-1.13, 1.02, -0.93}), surface_.onto({-0.89, -1.06, 0.99})};
  }
  for (const Vec& at : points_) places_.push_back(surface_.drop(at));
  leaving_.resize(points_.size());
  for (const Index vertex : starts) edges_.push_back({.start = vertex, .wall = !surface_.round()});
  for (Index edge = 0; edge < edges(); ++edge) {
    leaving_[start(edge)] = edge;
    for (Index other = 0; other < edges(); ++other) {
      if (start(other) == end(edge) && end(other) == start(edge)) edges_[edge].twin = other;
    }
  }
}

// From the root of the k-d tree down, so that each point is near its parent and flips are few.
std::vector<Index> Triangulation::insert_all(const std::vector<Place>& places) {
  landmarks_.reserve(places.size());
  for (Index i = 0; i < places.size(); ++i) landmarks_.push_back({surface_.lift(places[i]), i, 0});
  sort_landmarks(0, landmarks_.size());

  struct Range {
    std::size_t first;
    std::size_t last;
    Index parent;
  };
  std::vector<Index> vertex_of(places.size());
  for (std::deque<Range> ranges = {{0, places.size(), 0}}; !ranges.empty(); ranges.pop_front()) {
    const Range range = ranges.front();
    if (range.first == range.last) continue;
    const std::size_t middle = (range.first + range.last) / 2;
    Landmark& landmark = landmarks_[middle];
    const Index given = landmark.vertex;
    landmark.vertex = vertex_of[given] = insert(landmark.at, places[given], leaving_[range.parent]);
    ranges.push_back({range.first, middle, landmark.vertex});
    ranges.push_back({middle + 1, range.last, landmark.vertex});
  }
  return vertex_of;
}

void Triangulation::sort_landmarks(std::size_t first, std::size_t last) {
  if (last - first < 2) return;
  Vec spread;
  for (std::size_t i = first; i < last; i += 1 + (last - first) / 32) {
    const Vec apart = landmarks_[i].at - landmarks_[last - 1].at;
    spread = spread + Vec{std::abs(apart.x), std::abs(apart.y), std::abs(apart.z)};
  }
  Index axis = spread.y > spread.x ? 1 : 0;
  if (spread.z > coordinate(spread, axis)) axis = 2;
  const std::size_t middle = (first + last) / 2;
  Landmark* const all = landmarks_.data();
  std::nth_element(all + first, all + middle, all + last, [&](const auto& a, const auto& b) {
    return coordinate(a.at, axis) < coordinate(b.at, axis);
  });
  all[middle].axis = axis;
  sort_landmarks(first, middle);
  sort_landmarks(middle + 1, last);
}

Index Triangulation::vertex_near(const Vec& at) const {
  Index vertex = 0;
  for (std::size_t first = 0, last = landmarks_.size(); first < last;) {
    const std::size_t middle = (first + last) / 2;
    const Landmark& landmark = landmarks_[middle];
    vertex = landmark.vertex;
    if (coordinate(at, landmark.axis) < coordinate(landmark.at, landmark.axis)) {
      last = middle;
    } else {
      first = middle + 1;
    }
  }
  return vertex;
}

[[gnu::flatten]] Location Triangulation::locate(const Vec& at, Index edge) const {
  if (edge == none) edge = leaving_[vertex_near(at)];
  if (edge / 3 == back()) edge = twin(edge);

  // A walk that always tried the edges in one order could go round in a circle.
  Index entry = none;
  for (std::uint32_t dice = 1;; dice = dice * 1664525U + 1013904223U) {
    edge = edge / 3 * 3 + (dice >> 16U) % 3;
    Location location = {edge, Location::On::face};
    int tried = 0;
    for (; tried < 3; ++tried, edge = next(edge)) {
      const int where = edge == entry ? 1 : side(at, point(start(edge)), point(end(edge)));
      if (where < 0) break;
      if (where > 0) continue;
      if (location.on == Location::On::face) {
        location = {edge, Location::On::edge};
      } else {
        location = {next(location.edge) == edge ? edge : location.edge, Location::On::vertex};
      }
    }
    if (tried == 3) return location;
    entry = edge = twin(edge);
  }
}

Index Triangulation::insert(const Vec& at, Place place, Index near_edge) {
  const Location location = locate(at, near_edge);
  if (location.on == Location::On::vertex) return start(location.edge);
  const Index vertex = vertices();
  const Index ab = location.edge;
  if (location.on == Location::On::edge && is_wall(ab)) take_down(ab, vertex);
  points_.push_back(at);
  places_.push_back(place);
  leaving_.push_back(none);

  const Edge old_bc = edges_[next(ab)];
  const Edge old_ca = edges_[previous(ab)];
  const Index bc = edges();
  const Index ca = bc + 3;
  edges_.resize(edges_.size() + 6);
  attach(bc, old_bc);
  attach(ca, old_ca);
  pair(next(ab), old_bc.start, previous(bc), vertex);
  pair(next(bc), old_ca.start, previous(ca), vertex);
  pair(next(ca), start(ab), previous(ab), vertex);

  std::vector<Index> suspects = {ab, bc, ca};
  if (location.on == Location::On::edge) {  // One of the three triangles is flat.
    const Index ba = twin(ab);
    flip(ab);
    suspects.insert(suspects.end(), {next(ab), previous(ab), next(ba), previous(ba)});
  }
  restore_delaunay(suspects);
  return vertex;
}

void Triangulation::attach(Index edge, const Edge& like) {
  edges_[edge] = like;
  edges_[like.twin].twin = edge;
  leaving_[like.start] = edge;
}

void Triangulation::pair(Index edge, Index start, Index other, Index other_start) {
  edges_[edge] = {.start = start, .twin = other};
  edges_[other] = {.start = other_start, .twin = edge};
  leaving_[start] = edge;
  leaving_[other_start] = other;
}

bool Triangulation::can_flip(Index edge) const {
  const Vec& c = point(start(previous(edge)));
  const Vec& d = point(start(previous(twin(edge))));
  return side(c, point(start(edge)), d) > 0 && side(d, point(end(edge)), c) > 0;
}

// Only when the far vertex is surely inside the circle, so that the flipping ends.
bool Triangulation::should_flip(Index edge) const {
  if (is_wall(edge)) return false;
  std::array<Index, 4> quad = {start(edge), start(previous(twin(edge))), end(edge),
                               start(previous(edge))};
  // Measure from the newest vertex, which is not on the frame. Each turn changes the sign.
  const auto newest = std::max_element(quad.begin(), quad.end());
  const double sign = (newest - quad.begin()) % 2 == 0 ? 1 : -1;
  std::rotate(quad.begin(), newest, quad.end());
  const auto lifted = [&](Index vertex) {
    const Vec apart = point(vertex) - point(quad[0]);
    return surface_.round() ? apart : Vec{apart.x, apart.y, -square(apart)};
  };
  const Vec u = lifted(quad[1]);
  const Vec v = lifted(quad[2]);
  const Vec w = lifted(quad[3]);
  return sign * dot(u, cross(v, w)) > 1e-14 * permanent(u, v, w) && can_flip(edge);
}

// The edge and its twin keep their numbers and become the other diagonal.
void Triangulation::flip(Index edge) {
  const Index other = twin(edge);
  const Edge bc = edges_[next(edge)];
  const Edge ca = edges_[previous(edge)];
  const Edge ad = edges_[next(other)];
  const Edge db = edges_[previous(other)];
  pair(edge, db.start, other, ca.start);
  attach(next(edge), ca);
  attach(previous(edge), ad);
  attach(next(other), db);
  attach(previous(other), bc);
}

void Triangulation::restore_delaunay(std::vector<Index>& suspects) {
  while (!suspects.empty()) {
    const Index edge = suspects.back();
    suspects.pop_back();
    if (!should_flip(edge)) continue;
    flip(edge);
    const Index other = twin(edge);
    for (const Index outer : {next(edge), previous(edge), next(other), previous(other)}) {
      suspects.push_back(outer);
    }
  }
}

Index Triangulation::edge_between(Index from, Index to) const {
  // Round both ends at once, since one of them may have very many edges.
  for (Index out = leaving_[from], in = leaving_[to];; out = turned(out), in = turned(in)) {
    if (end(out) == to) return out;
    if (end(in) == from) return twin(in);
  }
}

// The edge out of `from` that points at `to`, or else the last one to the right of it.
Index Triangulation::edge_towards(Index from, Index to) const {
  const Vec& a = point(from);
  const Vec& b = point(to);
  for (Index edge = leaving_[from];; edge = turned(edge)) {
    if (end(edge) == to) return edge;
    if (side(a, b, point(end(edge))) <= 0 && side(a, b, point(start(previous(edge)))) > 0) {
      return edge;
    }
  }
}

// Raises the wall up to the first vertex on it, and leaves the rest to be done.
void Triangulation::raise(const Wall& wall) {
  const auto side_of = [&](Index vertex) {
    return side(point(wall.from), point(wall.to), point(vertex));
  };
  Index edge = edge_towards(wall.from, wall.to);
  Index reached = end(edge);
  if (side_of(reached) != 0) {
    std::vector<std::array<Index, 2>> crossed;
    edge = next(edge);
    for (int where = 1; where != 0;) {
      if (is_wall(edge)) return meet(wall, edge);
      crossed.push_back({start(edge), end(edge)});
      edge = twin(edge);
      reached = start(previous(edge));
      where = side_of(reached);
      edge = where > 0 ? next(edge) : previous(edge);
    }
    clear_way(wall.from, reached, std::move(crossed));
    edge = edge_between(wall.from, reached);
  }
  edges_[edge].winding = static_cast<std::int16_t>(winding(edge) + wall.winding);
  edges_[twin(edge)].winding = static_cast<std::int16_t>(-winding(edge));
  edges_[edge].wall = edges_[twin(edge)].wall = true;
  if (reached != wall.to) to_raise_.push_back({reached, wall.to, wall.winding});
}

void Triangulation::take_down(Index edge, Index by_way_of) {
  to_raise_.push_back({start(edge), by_way_of, winding(edge)});
  to_raise_.push_back({by_way_of, end(edge), winding(edge)});
  for (const Index half : {edge, twin(edge)}) edges_[half] = {start(half), twin(half)};
}

// Edges that are a few metres apart in degrees can cross as great circles. Both get a vertex there.
void Triangulation::meet(const Wall& wall, Index crossed) {
  const Vec c = point(start(crossed));
  const Vec d = point(end(crossed));
  const double before = std::abs(leftness(point(wall.from), point(wall.to), c));
  const double after = std::abs(leftness(point(wall.from), point(wall.to), d));
  const Vec at = surface_.onto(c + (before > 0 ? before / (before + after) : 0) * (d - c));

  const std::size_t halves = to_raise_.size();
  take_down(crossed, none);
  const Index vertex = insert(at, surface_.drop(at), crossed);
  to_raise_[halves].to = to_raise_[halves + 1].from = vertex;
  to_raise_.push_back({wall.from, vertex, wall.winding});
  to_raise_.push_back({vertex, wall.to, wall.winding});
}

// Flips the crossed edges until one joins `from` and `to`. Some can always be flipped.
void Triangulation::clear_way(Index from, Index to, std::vector<std::array<Index, 2>> crossed) {
  std::deque<std::array<Index, 2>> left(crossed.begin(), crossed.end());
  crossed.clear();
  for (; !left.empty(); left.pop_front()) {
    const Index edge = edge_between(left.front()[0], left.front()[1]);
    if (can_flip(edge)) flip(edge);
    const int sides = side(point(from), point(to), point(start(edge))) *
                      side(point(from), point(to), point(end(edge)));
    if (sides < 0) {
      left.push_back({start(edge), end(edge)});
    } else {
      crossed.push_back({start(edge), end(edge)});
    }
  }
  const Index way = edge_between(from, to);
  edges_[way].wall = edges_[twin(way)].wall = true;
  std::vector<Index> suspects;
  suspects.reserve(crossed.size());
  for (const auto& ends : crossed) suspects.push_back(edge_between(ends[0], ends[1]));
  restore_delaunay(suspects);
}

}  // namespace tessom::geo
