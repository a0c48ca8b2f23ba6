#include "tessom/geo/weld.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "tessom/core/fail.h"

namespace tessom::geo {
namespace {

// A share of the coordinates' size: some dozens of rounding errors.
constexpr double closeness = 1e-14;

// A k-d tree with a box for each node.
class Vertices {
 public:
  explicit Vertices(std::vector<Place> places) : places_(std::move(places)) {
    boxes_.resize(4 * (places_.size() / leaf_size + 1));
    if (!places_.empty()) build(1, places_);
  }

  // Appends those in the box that are within `reach` of the line through a and b.
  void find(const Box& box, Place a, Place b, double reach, std::vector<Place>& found) const {
    const Query query = {box, a, {b.x - a.x, b.y - a.y}, reach * std::hypot(b.x - a.x, b.y - a.y)};
    find(1, places_, query, found);
  }

 private:
  static constexpr std::size_t leaf_size = 8;
  struct Query {
    Box box;
    Place start;
    Place heading;
    double most_area;

    bool meets(const Box& other) const {
      if (box.is_apart_from(other)) return false;
      const auto [x_low, x_high] = std::minmax(
          {heading.y * (other.least.x - start.x), heading.y * (other.greatest.x - start.x)});
      const auto [y_low, y_high] = std::minmax(
          {heading.x * (other.least.y - start.y), heading.x * (other.greatest.y - start.y)});
      return y_low - x_high <= most_area && x_low - y_high <= most_area;
    }
  };

  void build(std::size_t node, std::span<Place> places) {
    Box& box = boxes_[node];
    for (const Place at : places) box.add(at);
    if (places.size() <= leaf_size) return;
    const bool is_wide = box.greatest.x - box.least.x > box.greatest.y - box.least.y;
    const std::size_t half = places.size() / 2;
    std::nth_element(places.data(), places.data() + half, places.data() + places.size(),
                     [&](Place a, Place b) { return is_wide ? a.x < b.x : a.y < b.y; });
    build(2 * node, places.first(half));
    build(2 * node + 1, places.subspan(half));
  }

  void find(std::size_t node, std::span<const Place> places, const Query& query,
            std::vector<Place>& found) const {
    if (!query.meets(boxes_[node])) return;
    if (places.size() > leaf_size) {
      find(2 * node, places.first(places.size() / 2), query, found);
      find(2 * node + 1, places.subspan(places.size() / 2), query, found);
      return;
    }
    for (const Place at : places) {
      if (query.meets({at, at})) found.push_back(at);
    }
  }

  std::vector<Place> places_;
  std::vector<Box> boxes_;
};

bool is_before(Place a, Place b) {
  return std::tie(a.x, a.y) < std::tie(b.x, b.y);
}

double reach_at(Place at) {
  return closeness * std::max(std::abs(at.x), std::abs(at.y));
}

bool is_at(Place at, Place other) {
  return std::max(std::abs(at.x - other.x), std::abs(at.y - other.y)) <= reach_at(at);
}

// Appends the edge without its end. Of vertices that all but coincide, the first stands for all.
void append_edge(Place a, Place b, const Vertices& vertices, std::vector<Place>& near, Ring& ring) {
  const double reach = std::max(reach_at(a), reach_at(b));
  near.clear();
  vertices.find({{std::min(a.x, b.x) - reach, std::min(a.y, b.y) - reach},
                 {std::max(a.x, b.x) + reach, std::max(a.y, b.y) + reach}},
                a, b, reach, near);
  Place start = a;
  for (const Place at : near) {
    if (is_at(a, at) && is_before(at, start)) start = at;
  }
  ring.push_back(start);

  const auto progress = [&](Place at) {
    return (at.x - a.x) * (b.x - a.x) + (at.y - a.y) * (b.y - a.y);
  };
  std::erase_if(near, [&](Place at) {
    return is_at(a, at) || is_at(b, at) || progress(at) <= 0 || progress(at) >= progress(b);
  });
  std::sort(near.begin(), near.end(), [&](Place p, Place q) {
    return progress(p) < progress(q) || (progress(p) == progress(q) && is_before(p, q));
  });
  ring.insert(ring.end(), near.begin(), near.end());
}

}  // namespace

void weld(Regions& regions) {
  std::vector<Ring*> rings;
  std::vector<Place> places;
  for (auto* polygons : {&regions.forbid, &regions.within}) {
    for (Polygon& polygon : *polygons) {
      for (Ring& ring : polygon) {
        rings.push_back(&ring);
        places.insert(places.end(), ring.begin(), ring.end());
      }
    }
  }
  std::sort(places.begin(), places.end(), [](Place a, Place b) { return is_before(a, b); });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  const Vertices vertices(std::move(places));

  std::vector<Place> near;
  std::size_t count = 0;
  for (Ring* ring : rings) {
    Ring welded;
    for (std::size_t i = 0; i < ring->size(); ++i) {
      const Place end = (*ring)[(i + 1) % ring->size()];
      if ((*ring)[i] != end) append_edge((*ring)[i], end, vertices, near, welded);
      if (count + welded.size() > 2 * most_region_vertices) {
        fail("the regions have too many edges that lie along each other; simplify them");
      }
    }
    count += welded.size();
    *ring = std::move(welded);
  }
}

}  // namespace tessom::geo
