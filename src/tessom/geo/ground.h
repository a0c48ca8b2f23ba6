// Puts points on allowed ground, where both the mesh and GEOS find them off the land. The two
// differ by rounding in the plane, and by the drawing tolerance on the globe. Private to the
// library.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "tessom/geo/land.h"
#include "tessom/geo/mesh.h"

namespace tessom::geo {

// A place on a boundary can end up just inside, since merging the regions rounds their edges.
enum class Standing : std::uint8_t { allowed, inside_by_rounding, forbidden };

struct Disc {
  Vec centre;
  double radius = endless;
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
  void vouch_for(const Vec& a, const Vec& b, double length) const;

  const Land& land() const { return land_; }
  const Mesh& mesh() const { return mesh_; }
  const Surface& surface() const { return mesh_.surface(); }

  Standing standing_of(Place place) const;
  bool allows(Place place) const { return standing_of(place) != Standing::forbidden; }

  // The point itself if it is clear of the land, or else one just off the nearest coast.
  Site settle(const Vec& at, Index near_edge = none) const;

  // The same for a point that a path from `site` leads to. Where rounding would put it in another
  // water, at a point of contact, the result is `site`.
  Site settle_from(const Site& site, const Vec& at) const;

  // Where a path to or from the place ends: more than one site only at a point of contact.
  std::vector<Site> sites_of(Place place) const;

  Place nearest_allowed(Place place) const;
  Place place_of(const Site& site) const;

 private:
  bool is_well_inside(const Site& site) const;
  double hair(const Vec& at, Index edge) const;
  double doubt(const Vec& at, Index edge) const;
  Index coast_in_doubt(const Site& site) const;
  bool is_afloat(const Site& site) const;
  Site off_coast(const Vec& foot, Index coast) const;

  Disc disc_;
  Land land_;
  Mesh mesh_;
};

using Chart = std::shared_ptr<const Ground>;

}  // namespace tessom::geo
