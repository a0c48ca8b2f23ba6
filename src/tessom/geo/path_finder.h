// Exact shortest paths from one site to many: a search of the tangents between corners, by rings.
// A corner's view is worked out when a search first gets there, so far coasts cost nothing.
// All the views together can be quadratic in the vertices, so they are kept only within a budget.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "tessom/geo/ground.h"

namespace tessom::geo {

// Widens a bound by far more than its rounding error.
inline constexpr double margin = 1 + 1e-9;

// A shortest path, named by its last corner. With none it is straight, or endless if there is none.
struct Way {
  double length = endless;
  Index last_corner = none;
};

// The shortest paths from a site to the corners, as far as they have been needed.
class Source {
 public:
  explicit Source(const Site& site) : site_(site) {}

  const Site& site() const { return site_; }
  std::size_t bytes() const;

  // Keeps the memory.
  void restart(const Site& site);

 private:
  friend class PathFinder;
  struct Arrival {
    double length;
    Index corner;
    Index leg;  // Or none, if straight from the site or by a leg that is not kept.
  };

  Site site_;
  double radius_ = 0;  // Corners within it have their true lengths, and have been prepared.
  std::vector<double> lengths_;
  std::vector<Index> corners_before_;
  std::vector<Arrival> beyond_;
};

// A site that may move. It remembers the corners from which its surroundings can be seen.
class Target {
 public:
  explicit Target(const Site& site) : site_(site) {}

  const Site& site() const { return site_; }
  void move_to(const Site& site) { site_ = site; }

 private:
  friend class PathFinder;
  struct Sight {
    double chord;        // To the anchor.
    double arc_if_sure;  // A bound on the distance, if the cone holds all within the slack.
    Index corner;
    Cone cone;
  };

  Site site_;
  Site anchor_;
  double slack_ = -1;        // The sights hold within this chord of the anchor.
  bool has_looked_ = false;  // The sights are from the anchor's own view, not from beams.
  std::vector<Index> triangles_;
  std::vector<std::size_t> beams_read_;
  std::vector<Sight> sights_;
};

// A still target looks round once for the corners in sight. That is too slow after every move, so
// for moving ones each corner's view is filed under the triangles that it reaches.
enum class Targets : std::uint8_t { moving, still };

// For one thread. Its sources and targets hold its own numbers for corners, so they stay with it.
// A length never depends on what was asked before, except that one along corners in a line may
// round differently once moving targets are over budget.
class PathFinder {
 public:
  // `budget` is the bytes for corners' views. By default it grows linearly with the vertices.
  explicit PathFinder(Chart ground, Targets targets = Targets::moving,
                      std::optional<std::size_t> budget = {});

  const Ground& ground() const { return *ground_; }

  // A way that is longer than `limit` is given as endless. It may throw OffChart.
  Way way(Source& source, Target& target, double limit = endless);

  // The vertices at which a way bends, from its target back to its source.
  std::vector<Index> bends(const Source& source, const Way& way) const;

  // The point `length` along the way, counted from its target.
  Vec advance(const Source& source, const Vec& target, const Way& way, double length) const;

  // How many corners' views have been worked out: the measure of the preparation so far.
  std::size_t corners_prepared() const { return corners_prepared_; }

 private:
  struct Legs {
    Index first = none;
    Index last = none;
  };
  struct Known {
    Vec at;
    Index vertex;
    std::array<Legs, 2> legs = {};  // For each Bend, the sharpest first.
  };
  struct Leg {
    double length;
    Index to;
    Legs onward = {};  // Those that keep the path taut.
  };
  // A corner's view into a triangle. The normals of its two rays point inward, and are only a
  // sieve.
  struct Beam {
    std::array<float, 3> right;
    std::array<float, 3> left;
    Index corner;
    Cone cone;
  };

  Way way_on_chart(Source& source, Target& target, double limit);
  Index corner_at(Index vertex);
  Legs append_legs(Index corner, Bend bend);
  void keep_beams(Index corner);
  void prepare(Index corner);
  Legs taut_legs(const Vec& from, Index corner);
  Legs legs_after(Source& source, const Source::Arrival& arrival);
  void make_room(Source& source) const;
  void look(Source& source, double radius);
  void widen(Source& source);
  void gather_sights(Target& target, double slack);
  void look_for_sights(Target& target);
  Way best_sight(const Source& source, const Target& target) const;

  Chart ground_;
  const Mesh* mesh_;
  std::vector<Index> corner_of_;  // Corners are numbered as they are met, to keep sources small.
  std::vector<Known> corners_;
  std::size_t budget_;
  std::vector<Leg> legs_;  // Those that are kept, then those of one corner that had no room.
  Index kept_legs_ = 0;
  // For each triangle, the corners' views into it. Empty for still targets, or over budget.
  std::vector<std::vector<Beam>> beams_;
  std::size_t beam_bytes_ = 0;
  std::size_t corners_prepared_ = 0;
  View view_;
  std::vector<Source::Arrival> ring_;
  std::vector<std::pair<float, const Beam*>> sieved_;
};

}  // namespace tessom::geo
