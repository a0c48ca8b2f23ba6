#include "tessom/geo/land.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "tessom/core/fail.h"
#include "tessom/geo/weld.h"

namespace tessom::geo {
namespace {

using Shape = Geos::Shape;

// In degrees. World files miss the cut and the poles by up to this, which would leave a channel.
constexpr double cut_tolerance = 1e-5;

template <class Change>
void change_places(std::vector<Polygon>& polygons, const Change& change) {
  for (Polygon& polygon : polygons) {
    for (Ring& ring : polygon) std::for_each(ring.begin(), ring.end(), change);
  }
}

Shape repaired(const Geos& geos, const GEOSGeometry* shape) {
  GEOSMakeValidParams* const how = GEOSMakeValidParams_create_r(geos.handle());
  // By structure, so that a ring which winds twice round a spot does not make a hole of it.
  GEOSMakeValidParams_setMethod_r(geos.handle(), how, GEOS_MAKE_VALID_STRUCTURE);
  GEOSMakeValidParams_setKeepCollapsed_r(geos.handle(), how, 0);
  GEOSGeometry* const valid = GEOSMakeValidWithParams_r(geos.handle(), shape, how);
  GEOSMakeValidParams_destroy_r(geos.handle(), how);
  return geos.own(valid);
}

// A union is slow and most files need none, so it is the last resort.
Shape merged(const Geos& geos, const std::vector<Polygon>& polygons) {
  const auto is_valid = [&](const Shape& shape) {
    return GEOSisValid_r(geos.handle(), shape.get()) == 1;
  };
  Shape all = geos.multipolygon(polygons);
  if (is_valid(all)) return all;
  std::vector<Polygon> valid;
  for (const Polygon& polygon : polygons) {
    Shape shape = geos.polygon(polygon);
    if (!shape) continue;
    if (!is_valid(shape)) shape = repaired(geos, shape.get());
    geos.append_polygons(shape.get(), valid);
  }
  all = geos.multipolygon(valid);
  return is_valid(all) ? std::move(all) : geos.own(GEOSUnaryUnion_r(geos.handle(), all.get()));
}

// What falls in the window of copies of the shape, each shifted in x.
std::vector<Polygon> wrapped_into(const Geos& geos, const GEOSGeometry* shape, Place least,
                                  Place greatest, std::initializer_list<double> shifts) {
  std::vector<Polygon> all;
  for (const double shift : shifts) {
    const Shape window =
        geos.polygon(outline_of({{least.x - shift, least.y}, {greatest.x - shift, greatest.y}}));
    std::vector<Polygon> parts;
    geos.append_polygons(geos.own(GEOSIntersection_r(geos.handle(), shape, window.get())).get(),
                         parts);
    change_places(parts, [&](Place& place) { place.x += shift; });
    std::move(parts.begin(), parts.end(), std::back_inserter(all));
  }
  return all;
}

void snap_to_cut(Place& place) {
  const double seam = 180 * std::round(place.x / 180);
  if (seam != 0 && std::abs(place.x - seam) < cut_tolerance) place.x = seam;
  if (std::abs(place.y) > 90 - cut_tolerance) place.y = std::copysign(90, place.y);
}

Shape merged_on_globe(const Geos& geos, const std::vector<Polygon>& polygons) {
  Shape shape = merged(geos, polygons);
  double west = 0;
  double east = 0;
  GEOSGeom_getXMin_r(geos.handle(), shape.get(), &west);
  GEOSGeom_getXMax_r(geos.handle(), shape.get(), &east);
  if (west >= -180 && east <= 180) return shape;
  return merged(geos, wrapped_into(geos, shape.get(), {-180, -90}, {180, 90}, {-360, 0, 360}));
}

Shape forbidden_shape(const Geos& geos, Regions regions, const std::optional<Box>& frame) {
  const bool round = regions.coordinates == Coordinates::lonlat;
  if (round) {
    change_places(regions.forbid, snap_to_cut);
    change_places(regions.within, snap_to_cut);
  }
  weld(regions);
  const auto shape_of = [&](const std::vector<Polygon>& polygons) {
    Shape shape = round ? merged_on_globe(geos, polygons) : merged(geos, polygons);
    if (!frame && !polygons.empty() && GEOSisEmpty_r(geos.handle(), shape.get()) != 0) {
      fail("the regions have no polygons with any area");
    }
    return shape;
  };
  const Place edge = round ? Place{180, 90} : Place{2 * largest_coordinate, 2 * largest_coordinate};
  const Box all = frame.value_or(Box{{-edge.x, -edge.y}, edge});
  const Shape world = shape_of({outline_of(all)});

  Shape land = shape_of(regions.forbid);
  if (!regions.within.empty()) {
    Shape allowed = shape_of(regions.within);
    allowed = geos.own(GEOSDifference_r(geos.handle(), allowed.get(), land.get()));
    land = geos.own(GEOSDifference_r(geos.handle(), world.get(), allowed.get()));
  }
  // The area comes first because it is much quicker to find.
  double area = 0;
  GEOSArea_r(geos.handle(), land.get(), &area);
  if (area > 3.99 * edge.x * edge.y && GEOSCovers_r(geos.handle(), land.get(), world.get()) == 1) {
    fail("the regions leave no allowed ground");
  }
  return land;
}

}  // namespace

Land::Land(const Regions& regions, const std::optional<Box>& frame)
    : round_(regions.coordinates == Coordinates::lonlat),
      shape_(forbidden_shape(geos_, regions, frame)),
      prepared_(GEOSPrepare_r(geos_.handle(), shape_.get())) {}

Land::~Land() {
  GEOSPreparedGeom_destroy_r(geos_.handle(), prepared_);
}

std::vector<Polygon> Land::polygons() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Polygon> all;
  geos_.append_polygons(shape_.get(), all);
  return all;
}

std::vector<Polygon> Land::polygons_in(Place least, Place greatest) const {
  const std::scoped_lock lock(mutex_);
  if (!round_) return wrapped_into(geos_, shape_.get(), least, greatest, {0});
  // Merged, so that no outline is drawn along the cut.
  const Shape shape =
      merged(geos_, wrapped_into(geos_, shape_.get(), least, greatest, {-360, 0, 360}));
  std::vector<Polygon> all;
  geos_.append_polygons(shape.get(), all);
  return all;
}

bool Land::contains(Place place) const {
  // An answer takes far less time than waking a thread that has gone to sleep on the lock.
  std::unique_lock lock(mutex_, std::defer_lock);
  while (!lock.try_lock()) std::this_thread::yield();
  const auto has = [&](double x, double y) {
    const Shape point = geos_.own(GEOSGeom_createPointFromXY_r(geos_.handle(), x, y));
    return GEOSPreparedContainsProperly_r(geos_.handle(), prepared_, point.get()) == 1;
  };
  if (!round_) return has(place.x, place.y);
  constexpr double hair = 1e-9;
  const double y = std::clamp(place.y, hair - 90, 90 - hair);
  return std::abs(place.x) < 180 ? has(place.x, y) : has(180 - hair, y) && has(hair - 180, y);
}

bool Land::touches_line(Place from, Place to) const {
  const std::scoped_lock lock(mutex_);
  return GEOSPreparedIntersects_r(geos_.handle(), prepared_, geos_.line({from, to}).get()) == 1;
}

}  // namespace tessom::geo
