// Puts points on allowed ground, where both the mesh and GEOS find them off the land. The two
// differ by rounding in the plane, and by the drawing tolerance on the globe. Private to the
// library.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "tessom/geo/land.h"
#include "tessom/geo/mesh.h"
#include "tessom/geo/tangents.h"

namespace tessom::geo {

// A place on a boundary can end up just inside, since merging the regions rounds their edges.
enum class Standing : std::uint8_t { allowed, inside_by_rounding, forbidden };

struct Disc {
  Vec centre;
  double radius = endless;

  // Whether every path from a to b of this length stays inside.
  bool holds_paths(const Surface& surface, const Vec& a, const Vec& b, double length) const {
    const auto out = [&](const Vec& at) { return surface.most_distance(norm(at - centre)); };
    return radius == endless || out(a) + length + out(b) <= 2 * radius;
  }
};

// A disc that holds the points, and is nearly the smallest. There must be some.
Disc disc_round(const Surface& surface, std::span<const Vec> points);

// A site that moves. It need not be located again while it stays near its anchor.
struct Mover {
  Site site;
  Vec anchor = {};
  double room_squared = 0;
};

// The answer may depend on land that was left out.
struct OffChart : std::exception {};

class Ground {
 public:
  // A part of the regions is true to the whole in `disc`, which `frame` must hold.
  explicit Ground(const Regions& regions, const std::optional<Box>& frame = {}, Disc disc = {});

  const Disc& disc() const { return disc_; }
  bool is_whole() const { return disc_.radius == endless; }

  // Throws OffChart unless every path from a to b of this length stays in the disc.
  void vouch_for(const Vec& a, const Vec& b, double length) const {
    if (!disc_.holds_paths(surface(), a, b, length)) throw OffChart();
  }

  const Land& land() const { return land_; }
  const Mesh& mesh() const { return mesh_; }
  const Surface& surface() const { return mesh_.surface(); }

  // The graph of all the corners, fully prepared. It is kept for later jobs.
  std::shared_ptr<Tangents> all_tangents(std::size_t threads) const;

  // The same if some job has asked for it, or else a new one that is prepared as it is searched.
  std::shared_ptr<Tangents> any_tangents() const;

  Standing standing_of(Place place) const;
  bool allows(Place place) const { return standing_of(place) != Standing::forbidden; }

  // The point itself if it is clear of the land, or else one just off the nearest coast.
  Site settle(const Vec& at, Index near_edge = none) const;

  // Settles it at a point that a path leads to. Where rounding would put that in another water, at
  // a point of contact, it stays where it is.
  void move(Mover& mover, const Vec& at) const {
    if (square(at - mover.anchor) < mover.room_squared) {
      mover.site.at = at;
    } else {
      move_far(mover, at);
    }
  }

  // Where a path to or from the place ends: more than one site only at a point of contact.
  std::vector<Site> sites_of(Place place) const;

  Place nearest_allowed(Place place) const;
  Place place_of(const Site& site) const;

 private:
  void move_far(Mover& mover, const Vec& at) const;
  double room_round(const Site& site) const;
  bool is_well_inside(const Site& site) const { return room_round(site) > 0; }
  double hair(const Vec& at, Index edge) const;
  double doubt(const Vec& at, Index edge) const;
  Index coast_in_doubt(const Site& site) const;
  bool is_afloat(const Site& site) const;
  double drawn_land_beyond(const Vec& foot, Index coast) const;
  Site off_coast(const Vec& foot, Index coast) const;

  Disc disc_;
  Land land_;
  Mesh mesh_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<Tangents> tangents_;
};

using Chart = std::shared_ptr<const Ground>;

}  // namespace tessom::geo
