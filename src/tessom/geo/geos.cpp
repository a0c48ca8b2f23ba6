#include "tessom/geo/geos.h"

#include <algorithm>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom::geo {
namespace {

std::vector<GEOSGeometry*> released(std::vector<Geos::Shape>& shapes) {
  std::vector<GEOSGeometry*> all;
  all.reserve(shapes.size());
  for (Geos::Shape& shape : shapes) all.push_back(shape.release());
  return all;
}

}  // namespace

Geos::Geos() : handle_(GEOS_init_r()) {
  const auto keep = [](const char* message, void* kept) {
    *static_cast<std::string*>(kept) = message;
  };
  GEOSContext_setErrorMessageHandler_r(handle_, keep, &message_);
}

Geos::~Geos() {
  GEOS_finish_r(handle_);
}

Geos::Shape Geos::own(GEOSGeometry* shape) const {
  if (shape == nullptr) fail("GEOS reports: {}", printable(message_, 200));
  return {shape, {handle_}};
}

GEOSCoordSequence* Geos::sequence(const std::vector<Place>& places) const {
  auto* const all = GEOSCoordSeq_create_r(handle_, static_cast<unsigned>(places.size()), 2);
  for (unsigned i = 0; i < places.size(); ++i) {
    GEOSCoordSeq_setXY_r(handle_, all, i, places[i].x, places[i].y);
  }
  return all;
}

Geos::Shape Geos::line(const std::vector<Place>& places) const {
  return own(GEOSGeom_createLineString_r(handle_, sequence(places)));
}

Geos::Shape Geos::polygon(const Polygon& rings) const {
  std::vector<Shape> shapes;
  for (Ring closed : rings) {
    if (!closed.empty() && closed.front() != closed.back()) closed.push_back(closed.front());
    if (closed.size() >= 4) {
      shapes.push_back(own(GEOSGeom_createLinearRing_r(handle_, sequence(closed))));
    }
    if (shapes.empty()) break;
  }
  if (shapes.empty()) return {nullptr, {handle_}};
  std::vector<GEOSGeometry*> all = released(shapes);
  return own(GEOSGeom_createPolygon_r(handle_, all[0], all.data() + 1,
                                      static_cast<unsigned>(all.size() - 1)));
}

Geos::Shape Geos::multipolygon(const std::vector<Polygon>& polygons) const {
  std::vector<Shape> shapes;
  for (const Polygon& rings : polygons) {
    if (Shape shape = polygon(rings)) shapes.push_back(std::move(shape));
  }
  std::vector<GEOSGeometry*> all = released(shapes);
  return own(GEOSGeom_createCollection_r(handle_, GEOS_MULTIPOLYGON, all.data(),
                                         static_cast<unsigned>(all.size())));
}

Ring Geos::ring(const GEOSGeometry* shape, bool anticlockwise) const {
  const GEOSCoordSequence* const all = GEOSGeom_getCoordSeq_r(handle_, shape);
  unsigned size = 0;
  GEOSCoordSeq_getSize_r(handle_, all, &size);
  Ring places(size);
  for (unsigned i = 0; i < size; ++i) {
    GEOSCoordSeq_getXY_r(handle_, all, i, &places[i].x, &places[i].y);
  }
  char is_anticlockwise = 0;
  GEOSCoordSeq_isCCW_r(handle_, all, &is_anticlockwise);
  if ((is_anticlockwise != 0) != anticlockwise) std::reverse(places.begin(), places.end());
  return places;
}

void Geos::append_polygons(const GEOSGeometry* shape, std::vector<Polygon>& polygons) const {
  const int type = GEOSGeomTypeId_r(handle_, shape);
  if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION) {
    for (int i = 0; i < GEOSGetNumGeometries_r(handle_, shape); ++i) {
      append_polygons(GEOSGetGeometryN_r(handle_, shape, i), polygons);
    }
  } else if (type == GEOS_POLYGON && GEOSisEmpty_r(handle_, shape) == 0) {
    Polygon& rings = polygons.emplace_back();
    rings.push_back(ring(GEOSGetExteriorRing_r(handle_, shape), true));
    for (int i = 0; i < GEOSGetNumInteriorRings_r(handle_, shape); ++i) {
      rings.push_back(ring(GEOSGetInteriorRingN_r(handle_, shape, i), false));
    }
  }
}

}  // namespace tessom::geo
