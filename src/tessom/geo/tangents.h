// The graph that shortest paths follow: corners, and the lines that are tangent at both ends.
// A corner's view is worked out when a search first gets there, so far coasts cost nothing.
// All the legs together can be quadratic in the vertices, so they are kept only within a budget.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tessom/geo/compass.h"
#include "tessom/geo/mesh.h"
#include "tessom/geo/turn.h"

namespace tessom::geo {

// Widens a bound by far more than its rounding error.
inline constexpr double margin = 1 + 1e-9;

inline constexpr Index no_corner = (Index{1} << 24U) - 1;

// A corner and the way that a path bends there, as 2 * corner + Bend.
using Passage = Index;

// A straight way to a corner, from another or from a site.
struct Leg {
  double length;
  std::uint64_t from : 24;
  std::uint64_t to : 25;    // A Passage.
  std::uint64_t turn : 15;  // At least the turn of its heading there.
};

// A shortest path, named by its last corner. With none it is straight, or endless if there is none.
struct Way {
  double length = endless;
  Index last_corner = no_corner;
};

// The legs that a search took, in order. Each is one number, or two if there are over 65,536 legs.
using Record = std::vector<std::uint16_t>;

// The shortest paths from a site to the corners, as far as they have been searched.
class Source {
 public:
  const Site& site() const { return site_; }

  // Every corner that is nearer than this has been reached.
  double radius() const { return radius_; }

  // The turn at which the shortest path arrives, or 0.
  Turn turn_at(Passage passage) const { return turns_[passage]; }

  // Only for a corner that has been reached.
  double length_to(Index corner) const { return lengths_[corner]; }

  // The shortest way by one of the legs that lead from another site to corners.
  Way way_by(std::span<const Leg> sights) const;

 private:
  friend class Tangents;
  struct Arrival {
    Leg leg;      // With the length of the whole path.
    Index index;  // Or none, if it is from the site or is not kept.
  };

  void reach(const Leg& leg) {
    corners_before_[leg.to / 2] = leg.from;
    turns_[leg.to] = leg.turn;
  }

  Site site_;
  double radius_ = 0;
  std::vector<double> lengths_;
  std::vector<Index> corners_before_;
  std::vector<Turn> turns_;
  std::vector<Index> taken_;
  std::vector<Arrival> ring_;
  std::vector<Arrival> beyond_;
  std::size_t beyond_count_ = 0;
  View view_;
  std::vector<Leg> unkept_;
};

// A length never depends on what was asked before, or on the budget.
class Tangents {
 public:
  // It has only the corners that `wanted` accepts, if that is given. `budget` is the bytes for
  // legs. By default it grows linearly with the vertices.
  explicit Tangents(const Mesh& mesh, const std::function<bool(Index vertex)>& wanted = {},
                    std::optional<std::size_t> budget = {});

  const Mesh& mesh() const { return *mesh_; }
  Index corners() const { return static_cast<Index>(corners_.size()); }
  const Vec& point(Index corner) const { return corners_[corner].at; }
  Index vertex(Index corner) const { return corners_[corner].vertex; }

  // It points along the wall that the path bends towards, and has the water on its left.
  Compass compass(Passage passage) const;

  // The sharpest first. They must be kept.
  std::span<const Leg> legs(Passage passage) const { return legs_in(legs_of_[passage]); }

  // Works out every corner's views now, and shows each to `visit`, on any thread. After this no
  // search changes the graph, so threads may share it.
  void prepare_all(std::size_t threads,
                   const std::function<void(Passage, const View&)>& visit = {});

  // Whether every leg is kept, so that a search can be replayed.
  bool is_complete() const { return passages_kept_ == legs_of_.size(); }

  // The legs from a site to the corners in its view.
  std::vector<Leg> sights(const Site& site, const View& view) const;

  void start(Source& source, const Site& site, std::span<const Leg> sights) const;

  // Searches one more ring round the source. Its radius is endless when no corner is left.
  void widen(Source& source);

  // Only for a finished search of a complete graph.
  Record record_of(const Source& source) const;

  // Does again what a search did, which is far quicker.
  void replay(Source& source, const Site& site, std::span<const Leg> sights,
              const Record& record) const;

  // The vertices at which a way bends, from its far end back to its source.
  std::vector<Index> bends(const Source& source, const Way& way) const;

  // The point `length` along the way, counted from its far end.
  Vec advance(const Source& source, const Vec& end, const Way& way, double length) const {
    if (length >= way.length) return source.site_.at;
    const double to_spare = way.length - length;
    const Vec* from = &end;
    Index corner = way.last_corner;
    for (; corner != no_corner && source.lengths_[corner] > to_spare;
         corner = source.corners_before_[corner]) {
      from = &point(corner);
      length = source.lengths_[corner] - to_spare;
    }
    return mesh_->surface().along(*from, corner == no_corner ? source.site_.at : point(corner),
                                  length);
  }

 private:
  struct Legs {
    Index first = none;
    Index last = none;
  };
  struct Known {
    Vec at;
    Index vertex;
  };

  std::span<const Leg> legs_in(Legs range) const {
    return {legs_.data() + range.first, legs_.data() + range.last};
  }
  void append_legs(const Vec& eye, Index from, const View& view, std::vector<Leg>& legs) const;
  void find_legs(Passage passage, View& view, std::vector<Leg>& legs) const;
  bool has_many_legs() const { return legs_.size() > 65536; }
  bool has_room() const { return legs_.size() * (sizeof(Leg) + sizeof(Legs)) <= budget_; }
  void keep(Passage passage, std::span<const Leg> legs);
  std::size_t count_taut(const Vec& from, Passage passage, std::span<const Leg> legs) const;
  Legs taut_legs(const Vec& from, Passage passage) const;
  Legs legs_after(Source& source, const Source::Arrival& arrival);

  const Mesh* mesh_;
  std::size_t budget_;
  std::vector<Index> corner_of_;
  std::vector<Known> corners_;
  std::vector<Legs> legs_of_;
  std::vector<Leg> legs_;
  std::vector<Legs> onward_;  // For each leg, those that keep the path taut.
  std::size_t passages_kept_ = 0;
  bool is_shared_ = false;
};

}  // namespace tessom::geo
